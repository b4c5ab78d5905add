import { expect } from "chai";
import { ConnectionFailure } from "../../src/store/failures.js";
import { LOAD } from "../../src/store/cases/load-cases.js";
import { Refusal } from "../../src/values/refusal.js";
import { TENANT, useInstallation } from "./installation.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

describe("a message that is taken to open its case", () => {
  const site = useInstallation();

  /** An engine that has learnt that `Count` comes first. */
  async function guesser() {
    const node = await site.node();
    for (const n of upTo(10)) await node.publish("Count", { id: `c${n}`, n });
    return node;
  }
  const count = ({ engine }, n, guard?) =>
    engine.publish(TENANT, { message: "Count", id: `m${n}`, payload: { id: "a", n } }, { guard });

  it("is decided with no load, until one turns out not to", async () => {
    const [node, other] = [await site.node(), await site.node()];
    const run = node.database.run.bind(node.database);
    let loads = 0;
    node.database.run = (statement, ...rest) => {
      if (statement === LOAD) loads++;
      return run(statement, ...rest);
    };
    for (const n of upTo(20)) await node.publish("Count", { id: `c${n}`, n });
    expect(loads).to.equal(8);

    await other.publish("Count", { id: "a", n: 10 }, "m1");
    const answers = await Promise.all(
      ["m1", "m2"].map((id) => node.publish("Count", { id: "a", n: 10 }, id)),
    );
    expect(answers.map(({ duplicate }) => duplicate)).to.deep.equal([true, false]);
    expect((await site.facts("a")).total).to.equal(20);
    await node.publish("Count", { id: "b", n: 1 });
    expect(loads).to.equal(10);
  });

  it("is not refused for what the case would be if it were new", async () => {
    await count(await site.node(), 1);
    await count(await guesser(), 2, ({ version }) => {
      if (version === 0) throw new Refusal("FORBIDDEN", "Not yours");
    });
    expect((await site.facts("a")).total).to.equal(3);
  });

  it("is not taken for a repeat of itself when a command that came with it fails", async () => {
    const node = await guesser();
    const broken = () => expect.fail("A fault");
    const outcomes = await Promise.allSettled([
      count(node, 1),
      count(node, 2, broken),
      count(node, 4),
    ]);
    expect(outcomes.map(({ value }) => value?.duplicate)).to.eql([false, undefined, false]);
    expect((await site.facts("a")).total).to.equal(5);
  });

  for (const point of ["before-commit", "after-commit"]) {
    it(`applies once to a case that exists, when the connection is cut at ${point}`, async () => {
      for (const n of [1, 2]) await count(await site.node(), n);
      const node = await guesser();
      node.once[point] = () => Promise.reject(new ConnectionFailure(new Error("It was cut")));
      expect((await count(node, 4)).duplicate).to.equal(false);
      expect((await site.facts("a")).total).to.equal(7);
    });
  }
});
