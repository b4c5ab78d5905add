import { expect } from "chai";
import fc from "fast-check";
import { IdIndex } from "../../src/kernel/state/id-index.js";
import { IdMap } from "../../src/kernel/state/id-map.js";

const ids = fc.integer({ min: 1, max: 30 });
const ascending = (a, b) => a - b;

describe("a case's collections", () => {
  it("keep items by id as a Map does, oldest first", () => {
    const writes = fc.array(fc.tuple(ids, fc.option(fc.nat(), { nil: undefined, freq: 3 })), {
      size: "large",
    });
    const property = fc.property(writes, (all) => {
      const [map, model] = [new IdMap(), new Map()];
      for (const [id, item] of all) {
        expect(map.set(id, item)).to.equal(model.get(id));
        if (item === undefined) model.delete(id);
        else model.set(id, item);
      }
      const keys = [...model.keys()].sort(ascending);
      const values = keys.map((id) => model.get(id));
      const isOdd = (item) => item % 2 === 1;
      expect([map.size, map.keys(), map.values()]).to.eql([model.size, keys, values]);
      expect([map.oldest(), map.find(isOdd)]).to.eql([values[0], values.find(isOdd)]);
    });
    fc.assert(property, { seed: 1 });
  });

  it("keep ids under numbers and texts apart, oldest first", () => {
    const KEYS = [-5, 0, 1, 10, "", "1", "10", "a"];
    const writes = fc.array(fc.tuple(fc.constantFrom(...KEYS), ids, fc.boolean()), {
      size: "large",
    });
    const property = fc.property(writes, (all) => {
      const index = new IdIndex();
      const model = new Map(KEYS.map((key) => [key, new Set()]));
      for (const [key, id, isMember] of all) {
        index.set(key, id, isMember);
        model.get(key)[isMember ? "add" : "delete"](id);
      }
      expect(index.keys()).to.eql(KEYS.filter((key) => model.get(key).size > 0));
      for (const [key, members] of model) {
        const sorted = [...members].sort(ascending);
        expect([index.list(key), index.list(key, 2)]).to.eql([sorted, sorted.slice(0, 2)]);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});
