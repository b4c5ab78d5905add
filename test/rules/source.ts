import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { link } from "../../src/rules/link.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";

export const NOW = Date.parse("2030-01-01T00:00:00Z");

export function diagnose(text: string) {
  return compile([{ path: "test.way", text }]).diagnostics;
}

export function linkSource(text: string, limits = {}) {
  const { program, diagnostics } = compile([{ path: "test.way", text }]);
  const errors = diagnostics.filter(({ severity }) => severity === "ERROR");
  expect(errors.map(({ message }) => message)).to.deep.equal([]);
  return link(program!, { ...DEFAULT_LIMITS, ...limits });
}
