import { expect } from "chai";
import fc from "fast-check";
import { FairQueue } from "../../src/runtime/queue/fair-queue.js";

describe("a fair queue", () => {
  it("keeps each tenant's order, and gives none a second turn before all have had one", () => {
    const tenants = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 60, size: "max" });
    const property = fc.property(tenants, (names) => {
      const queue = new FairQueue();
      const items = names.map((tenant, index) => {
        const item = { tenant, round: names.slice(0, index).filter((it) => it === tenant).length };
        queue.push(tenant, item);
        return item;
      });
      const taken = items.map(() => queue.shift());
      expect(taken).to.have.members(items);
      expect(taken.map(({ round }) => round)).to.deep.equal(
        items.map(({ round }) => round).sort((a, b) => a - b),
      );
      expect([queue.size, queue.shift()]).to.deep.equal([0, undefined]);
    });
    fc.assert(property, { seed: 1 });
  });
});
