import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { tokenMatcher } from "../../../grammar/chevrotain.js";
import { endOf, tokenize } from "../../../grammar/tokenize.js";
import { TextClose, TextOpen } from "../../../grammar/tokens.js";
import { format } from "../../../src/authoring/format/format.js";
import { compile } from "../../../src/compiler/compile.js";
import { ROOT } from "../../support/cli.js";
import { dice } from "../../support/random/dice.js";
import { randomProgram } from "../../support/random/program.js";
import { forSeeds } from "../../support/random/seeds.js";

const SHIPMENT = readdirSync(join(ROOT, "dsl/shipment"))
  .filter((name) => name.endsWith(".way"))
  .map((name) => readFileSync(join(ROOT, "dsl/shipment", name), "utf8"))
  .join("\n");

const SPACES = [" ", "\t", "\n", "   \r\n  "];
const NOISE = ["\n\n\n", " // a, }\n", "\n// 箱\n", "\n\n/// doc \r\n\n", '// "\n// b\n'];

const formatted = (text) => format({ path: "a.way", text }).text;
const commentsOf = (text) => tokenize("", text).comments.map((comment) => comment.text.trimEnd());

/** The same tokens, with what `space` gives between any two that are not in a text. */
function respaced(text, space) {
  let [depth, start, result] = [0, 0, ""];
  for (const token of tokenize("", text).tokens) {
    if (depth === 0) start = token.startOffset;
    depth += Number(tokenMatcher(token, TextOpen)) - Number(tokenMatcher(token, TextClose));
    if (depth === 0) result += space() + text.slice(start, endOf(token));
  }
  return result + space();
}

/** A scenario quotes its own source and line numbers, for its failures to show. */
function meaningOf(text) {
  const { program, scenarios, diagnostics } = compile([{ path: "a.way", text }]);
  expect(program, JSON.stringify(diagnostics)).not.to.equal(null);
  const unquoted = (key, value) =>
    key === "number" || (key === "text" && typeof value === "string") ? undefined : value;
  return JSON.stringify(program) + JSON.stringify(scenarios, unquoted);
}

for (const [what, runs, sourceOf] of [
  ["random programs", 25, (seed) => randomProgram(seed).text],
  ["the shipment pack", 4, () => SHIPMENT],
]) {
  describe(`formatting ${String(what)}`, () => {
    it("is stable, and keeps every comment, the IR and the scenarios", () =>
      forSeeds(runs, (seed) => {
        const { chance, pick } = dice(seed);
        const noise = pick([2, 20, 90]);
        const source = sourceOf(seed);
        const meaning = meaningOf(source);
        const text = respaced(source, () => pick(chance(noise) ? NOISE : SPACES));
        const once = formatted(text);
        expect(formatted(once)).to.equal(once);
        expect(commentsOf(once)).to.deep.equal(commentsOf(text));
        expect(meaningOf(once)).to.equal(meaning);
      }));

    it("gives one layout, whatever the spaces and line breaks were", () =>
      forSeeds(Math.ceil(runs / 4), (seed) => {
        const { pick } = dice(seed);
        const source = sourceOf(seed);
        const plain = formatted(respaced(source, () => " "));
        expect(plain).to.be.a("string");
        expect(formatted(respaced(source, () => pick(SPACES)))).to.equal(plain);
      }));
  });
}
