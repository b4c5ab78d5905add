import { Readable } from "node:stream";
import { expect } from "chai";
import fc from "fast-check";
import { derivedIds } from "../../../src/cli/publish/entry.js";
import { peekArray } from "../../../src/cli/publish/json-array.js";
import { readJsonArray } from "../../../src/cli/publish/json-lines.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";

async function read(text, size = 7, limits = DEFAULT_LIMITS) {
  const bytes = Buffer.from(text);
  const parts = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
  const { isArray, chunks } = await peekArray(Readable.from(parts));
  if (!isArray) return "no array";
  const entries = [];
  for await (const group of readJsonArray(chunks, { message: "M" }, derivedIds("a"), limits)) {
    entries.push(...group.map((it) => it.json ?? `${it.line}: ${it.fault}`));
  }
  return entries;
}

describe("a JSON array to publish", () => {
  it("gives its items, with the same ids however it is laid out and cut", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'"\\,[]{} é'.split("")) });
    const items = fc.array(fc.record({ text, list: fc.array(fc.record({ text })) }));
    const isRead = fc.asyncProperty(items, fc.integer({ min: 1, max: 9 }), async (given, size) => {
      const entries = await read(JSON.stringify(given), 4096);
      expect(entries.map((json) => JSON.parse(json).payload)).to.eql(structuredClone(given));
      const laidOut = `\uFEFF ${JSON.stringify(given, null, 2).replaceAll("\n", "\r\n")}\r\n`;
      expect(await read(laidOut, size)).to.deep.equal(entries);
    });
    await fc.assert(isRead, { seed: 22, numRuns: 25 });
  });

  it("keeps the digits of a long number", async () => {
    expect((await read('[{"n": 7301944458120396801}]'))[0]).to.contain("7301944458120396801");
  });

  for (const [text, fault] of [
    ['[{"a": 1}, {"a": 2', "2: the array has no end"],
    ['[{"a": 1}, {a: 2}]', "2: not JSON"],
    ['[{"a": 1}] {"a": 2}', "2: there is more text after the end"],
    [`[{"a": 1}, {"a": "${"x".repeat(100)}"}]`, "2: it is over 50 bytes"],
  ]) {
    it(`says ${fault}`, async () => {
      const [first, ...rest] = await read(text, 7, { ...DEFAULT_LIMITS, requestBytes: 50 });
      expect(first).to.contain('"payload":{"a":1}');
      expect(rest.map((it) => it.slice(0, fault.length))).to.deep.equal([fault]);
    });
  }

  it("is not a CSV file whose title is in brackets", async () => {
    expect(await read("[Week 5]\nno\n1")).to.equal("no array");
  });
});
