import { setImmediate as nextTurn } from "node:timers/promises";
import { expect } from "chai";
import fc from "fast-check";
import { mapAhead } from "../../src/api/transport/map-ahead.js";

async function after(turns: number) {
  for (let turn = 0; turn < turns; turn++) await nextTurn();
}

async function* count(delays: number[], failure?: Error) {
  for (const [number, turns] of delays.entries()) {
    await after(turns);
    yield number;
  }
  if (failure) throw failure;
}

describe("a stream that is mapped ahead", () => {
  it("keeps its order and its bound, and fails only after all that came before", async () => {
    const turns = fc.nat(2);
    const paces = fc.array(fc.record({ source: turns, map: turns, reader: turns }));
    const property = fc.asyncProperty(paces, fc.integer({ min: 1, max: 4 }), async (pace, most) => {
      const failure = new Error("the source failed");
      const source = count(
        pace.map((it) => it.source),
        failure,
      );
      let read = 0;
      let furthest = 0;
      const stream = mapAhead(source, most, async (number) => {
        furthest = Math.max(furthest, number - read);
        await after(pace[number].map);
        return number;
      });
      for (; read < pace.length; read++) {
        expect(await stream.next()).to.deep.equal({ value: read });
        await after(pace[read].reader);
      }
      expect(await stream.next().catch((error) => error)).to.equal(failure);
      expect(furthest).to.be.at.most(most);
    });
    await fc.assert(property, { seed: 1 });
  });

  it("begins the items that are ready while the first is awaited", async () => {
    const begun = [];
    const stream = mapAhead(count(Array(10).fill(0)), 4, async (number) => {
      begun.push(number);
      await nextTurn();
    });
    await stream.next();
    expect(begun).to.deep.equal([0, 1, 2, 3, 4]);
  });

  it("takes no more from a slow source while its reader is away", async () => {
    const begun = [];
    const stream = mapAhead(count(Array(10).fill(1)), 8, async (number) => begun.push(number));
    await stream.next();
    await after(20);
    expect(begun).to.deep.equal([0, 1]);
  });
});
