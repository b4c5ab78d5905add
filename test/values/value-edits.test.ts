import { expect } from "chai";
import fc from "fast-check";
import { isLargerThan } from "../../src/values/size-of.js";
import { editInPlace, valueEdits } from "../../src/values/value-edits.js";
import { items, versionsOfLargeValue } from "../support/large-values.js";

const stored = (value) => JSON.parse(JSON.stringify(value));

describe("the edits of a large value", () => {
  it("turn each version into the next, whose length in bytes is exact", () => {
    const property = fc.property(versionsOfLargeValue, ([first, ...later]) => {
      let [before, draft] = [first, stored(first)];
      for (const value of later) {
        draft = editInPlace(draft, stored(valueEdits(before, value)));
        expect(draft).to.eql((before = value));
        const bytes = Buffer.byteLength(JSON.stringify({ value }));
        const isLarger = [bytes - 1, bytes].map((most) => isLargerThan({ value }, most));
        expect(isLarger).to.eql([true, false]);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it("name only the fields and the items that have changed, at any depth", () => {
    const [lines, added] = [items(50), items(1)];
    const before = { title: "a", sheets: [{ lines: [] }, { lines }] };
    const after = { title: "b", sheets: [{ lines: [] }, { lines: [...lines, ...added] }, 7] };
    expect(valueEdits(before, after)).to.eql([
      { route: ["title"], value: "b" },
      { route: ["sheets", 1, "lines"], at: 50, removed: 0, values: added },
      { route: ["sheets"], at: 2, removed: 0, values: [7] },
    ]);
  });
});
