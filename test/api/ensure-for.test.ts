import { expect } from "chai";
import { until } from "../support/until.js";
import { DEPLOY, PUBLISH, useApi } from "./support/api.js";

const PACK = `
type Load { net: Int, gross: Int, why: Text?, ensure gross < 100 for why else "say why" }
case BOX key no {
  no: Code
  low: Int = 0
  high: Int = 0
  why: Text?
  ensure low <= high for low else "too high"
  ensure high < 100 for why else "say why"
}
message Weighed for BOX { no: Code, load: Load, most: Int, ensure load.net <= most for most else "too low" }
role DESK { owner "lead" }
skill Weigh() -> Load {
  executor human
  ensure result.net <= result.gross for result.net else "too heavy"
}
workflow WEIGHING() for BOX owner DESK on failure hold {
  outcome DONE
  task load = Weigh() { after 1d { fail "late" } }
  review checked = load {
    ensure it.net < it.gross for it.gross else "a box weighs something"
    after 1d { fail "late" }
  }
  complete DONE
}
process WORK for BOX on failure hold { begin on Weighed { start WEIGHING() } }`;

describe("an `ensure` with `for`", () => {
  const api = useApi();

  it("names that field alone, in a message, a type, a case, a skill and a review", async () => {
    const { admin } = await api.tenant(PACK);
    async function marked(query, variables?) {
      const { path = [], fields, message } = await admin.refusal(query, variables);
      expect(fields, message).to.have.length(1);
      return [...path, ...fields].join(".");
    }
    const weighed = (gross, most) => ({
      input: { message: "Weighed", payload: { no: "A", load: { net: 2, gross }, most } },
    });
    expect(await marked(PUBLISH, weighed(3, 1))).to.match(/most$/);
    expect(await marked(PUBLISH, weighed(100, 2))).to.match(/load\.why$/);
    await admin.get(PUBLISH, weighed(3, 2));

    const { version } = await admin.get(`{ case(type: "BOX", key: "A") { version } }`);
    const correct = (facts) => `mutation {
      correctFacts(type: "BOX", key: "A", facts: ${facts}, expectedVersion: ${version}, reason: "r") { id }
    }`;
    expect(await marked(correct("{ high: -1 }"))).to.equal("low");
    expect(await marked(correct("{ high: 100 }"))).to.equal("why");

    const { id } = (await admin.get("{ tasks { nodes { id } } }")).nodes[0];
    const finish = (net) =>
      `mutation { finishTask(id: "${id}", result: { net: ${net}, gross: 3 }) { id } }`;
    expect(await marked(finish(4))).to.equal("net");
    await admin.get(finish(3));
    const review = await until(
      async () => (await admin.get("{ reviews { nodes { id version } } }")).nodes[0],
    );
    const approve = `mutation {
      decideReview(input: { id: "${review.id}", expectedVersion: ${review.version}, decision: APPROVE }) { id }
    }`;
    expect(await marked(approve)).to.equal("gross");
  });

  it("takes nothing but one field", async () => {
    const { admin } = await api.tenant(null);
    for (const [right, wrong] of [
      ["for low", "for low + 1"],
      ["for most", "for load.net"],
      ["for result.net", "for net"],
      ["for it.gross", "for load.gross"],
    ]) {
      const files = [{ path: "a.way", text: PACK.replace(right, wrong) }];
      const { diagnostics } = await admin.get(DEPLOY, { files });
      const errors = diagnostics.filter(({ severity }) => severity === "ERROR");
      expect(
        errors.map(({ message }) => message),
        wrong,
      ).to.deep.equal(["`for` must name one field of the value that is checked"]);
    }
  });
});
