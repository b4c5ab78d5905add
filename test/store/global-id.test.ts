import { expect } from "chai";
import fc from "fast-check";
import { globalId, parseGlobalId } from "../../src/store/global-id.js";

describe("a global id", () => {
  const ids = fc.maxSafeNat();
  const keys = fc.record({ type: fc.constantFrom("Case", "Task", "Review"), caseId: ids, id: ids });

  it("gives back what it was made from", () => {
    const property = ({ type, caseId, id }) => {
      expect(parseGlobalId(globalId(type, caseId, id))).to.deep.equal({ type, caseId, id });
    };
    fc.assert(fc.property(keys, property), { seed: 1 });
  });

  it("has one spelling", () => {
    const id = globalId("Task", 10, 11);
    const encoded = ["Task:A:b", "Task:0a:b", "Task:a", "Task:a:b:c", "Lorry:a:b"].map((text) =>
      Buffer.from(text).toString("base64url"),
    );
    for (const text of [...encoded, `${id}=`, ` ${id}`, ""]) {
      expect(parseGlobalId(text), text).to.equal(undefined);
    }
  });
});
