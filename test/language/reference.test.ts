import { readFileSync } from "node:fs";
import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { runSource } from "./play.js";

describe("docs/language.md", () => {
  const page = readFileSync(new URL("../../docs/language.md", import.meta.url), "utf8");
  const text = Array.from(page.matchAll(/^```way\n(.*?)^```/gms), ([, code]) => code).join("\n");

  it("has examples that compile as one pack, with no warning", () => {
    const { program, diagnostics } = compile([{ path: "language.way", text }]);
    expect(diagnostics).to.deep.equal([]);
    expect(new Set(program.definitions.map(({ kind }) => kind)).size).to.equal(13);
  });

  it("has a scenario that passes", async () => {
    expect(await runSource(text)).to.include({ passed: true, error: null });
  });
});
