import { existsSync, readFileSync } from "node:fs";
import { expect } from "chai";
import { linkSource, NOW } from "./source.js";

const CASES = new URL("../../../shared/data/dmn-tck/cases.json", import.meta.url);

describe("the decision tables of the DMN TCK", () => {
  if (!existsSync(CASES)) {
    it.skip("needs shared/data/dmn-tck/cases.json beside the checkout");
    return;
  }
  for (const { model, way, decision, cases } of JSON.parse(readFileSync(CASES, "utf8"))) {
    for (const { id, input, expected } of cases) {
      it(`${model}, case ${id}`, () => {
        expect(linkSource(way).call(decision, input, NOW).result).to.deep.equal(expected);
      });
    }
  }
});
