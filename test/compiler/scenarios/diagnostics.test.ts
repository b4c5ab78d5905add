import { expect } from "chai";
import { errorsIn, flow, GO } from "../../language/play.js";

const SOURCE = `case BOX key no { no: Int }
  workflow V() for JOB owner OPS on failure hold { outcome DONE  sleep twin = 1h  complete DONE }
  ${flow(`sleep twin = 1h  review checked = 1 { after 1d { } }  complete DONE`)}`;

const check = (lines, source = SOURCE) => errorsIn(`${source}\nscenario "s" { ${lines} }`);

describe("the check of a scenario", () => {
  for (const [lines, code, at] of [
    ["stub Doo", "unknown-name", "Doo"],
    ["stub Do = 1", "type-mismatch", "1"],
    ["stub Undo = 1", "type-mismatch", "1"],
    ["stub Do takes 5", "type-mismatch", "5"],
    [`stub Do fails "no" 0 times`, "invalid-clause", "0"],
    [`${GO} stub Do = case.id`, "not-available", "case"],
    ["publish Go()", "missing-field", "Go"],
    [`publish Goo(id: "J")  expect case.anything == 1`, "unknown-name", "Goo"],
    [`${GO} for checked`, "wrong-kind", "checked"],
    [`post CHAT(txt: "")`, "unknown-parameter", "txt"],
    [`use BOX("1")`, "type-mismatch", `"1"`],
    ["use BOX(1)  expect case.n == 1", "unknown-fact", "n"],
    ["expect case.n == 1", "not-available", "case"],
    ["advance now", "type-mismatch", "now"],
    ["approve chekced", "unknown-name", "chekced"],
    ["approve W", "wrong-kind", "W"],
    [`correct checked with "one"`, "type-mismatch", `"one"`],
    ["deliver checked as SENT", "wrong-kind", "checked"],
    ["refused CONFLCT approve checked", "unknown-member", "CONFLCT"],
    ["expect twin is SUCCEEDED", "ambiguous-step", "twin"],
    ["expect W is SUCCEEDED", "unknown-member", "SUCCEEDED"],
    [`expect checked["a"] is FAILED`, "too-many-arguments", `checked["a"]`],
    ["expect alerts", "type-mismatch", "alerts"],
    ["expect reached(W.NEVER)", "unknown-outcome", "NEVER"],
    ["expect runs(CHAT) == 0", "wrong-kind", "CHAT"],
    ["expect dispatch.kind == NO_MATCH", "unknown-member", "NO_MATCH"],
  ]) {
    it(`reports ${code}, and nothing more, for \`${lines}\``, () => {
      expect(check(lines).map((error) => [error.code, error.at])).to.deep.equal([[code, at]]);
    });
  }

  it("takes a step by its workflow, and a program's own enum beside those of `dispatch`", () => {
    const lines = "expect V.twin is SUCCEEDED  expect dispatch.kind == IGNORE and pick() == IGNORE";
    const source = `${SOURCE} enum Choice { IGNORE } function pick() -> Choice = IGNORE`;
    expect(check(lines, source)).to.deep.equal([]);
  });

  it("says nothing of the steps of a workflow that has a syntax error", () => {
    const errors = check("approve r", "workflow W() for JOB owner OPS { review r = }");
    expect(errors).to.have.length(1);
  });
});
