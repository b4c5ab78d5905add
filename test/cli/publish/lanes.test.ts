import { setImmediate as nextTurn } from "node:timers/promises";
import { expect } from "chai";
import fc from "fast-check";
import { Lanes } from "../../../src/cli/publish/lanes.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";

const LIMITS = { ...DEFAULT_LIMITS, publishMany: 4 };
const caseOf = ({ isKnown, name }) => (isKnown ? name : undefined);

/** Gives the requests in the order in which they were answered. Short ones are answered sooner. */
async function publish(groups, isSlow = false) {
  const requests = [];
  const api = async (_query, variables) => {
    const { inputs } = JSON.parse(variables);
    for (const _ of inputs) await nextTurn();
    requests.push(inputs);
    return { publishMany: inputs.map(() => ({ duplicate: false })) };
  };
  const lanes = new Lanes(api, LIMITS);
  let line = 0;
  const entryOf = (payload) => ({
    ...payload,
    line: ++line,
    json: JSON.stringify({ line, ...payload }),
  });
  const sending = [];
  for (const entries of groups.map((group) => group.map(entryOf))) {
    const answered = () => expect(entries.filter(({ result }) => !result)).to.eql([]);
    sending.push(lanes.send(entries, caseOf).then(answered));
    if (isSlow) await nextTurn();
  }
  await Promise.all(sending);
  return requests;
}

describe("the lanes of publish", () => {
  it("send each message once and each case's in order, also those of no known case", async () => {
    const name = fc.constantFrom("a", "b", "c", "d", "e");
    const message = fc.record({ name, isKnown: fc.nat(15).map(Boolean) });
    const groups = fc.array(fc.array(message, { maxLength: 30, size: "max" }), { maxLength: 4 });
    const byCase = (messages) => messages.toSorted((a, b) => a.name.localeCompare(b.name));
    const property = fc.asyncProperty(groups, fc.boolean(), async (given, isSlow) => {
      const requests = await publish(given, isSlow);
      const numbered = given.flat().map((it, index) => ({ line: index + 1, ...it }));
      expect(byCase(requests.flat())).to.deep.equal(byCase(numbered));
      for (const request of requests) expect(request.length).to.be.within(1, LIMITS.publishMany);
    });
    await fc.assert(property, { seed: 1 });
  });

  it("send a case's messages together, however far apart they were", async () => {
    const group = ["a", "b", "c", "d"].map((name) => ({ name, isKnown: true }));
    const requests = await publish([group, [...group, ...group], group]);
    const names = requests.map((request) => request.map(({ name }) => name).join(""));
    expect(names).to.have.members(["aaaa", "bbbb", "cccc", "dddd"]);
  });

  it("gather the messages of no known case too, while they wait", async () => {
    const requests = await publish(["a", "b", "c"].map((name) => [{ name, isKnown: false }]));
    expect(requests.map(({ length }) => length)).to.eql([3]);
  });
});
