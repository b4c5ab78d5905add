import { expect } from "chai";
import fc from "fast-check";
import { prune } from "../../src/runtime/upkeep/prune.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { until } from "../support/until.js";
import { VOYAGES } from "../support/voyages.js";
import { refusalOf, TENANT, useInstallation } from "./installation.js";

const RUNS = Number(process.env.WAYBILL_TEST_RUNS ?? 1);
const range = (count) => Array.from({ length: count }, (_, n) => n);
const input = (message, payload, id?) => ({ message, payload, id });

describe("indexes", () => {
  const site = useInstallation();
  beforeEach(() => site.deploy(VOYAGES));
  const logOf = async (no) => (await site.facts(no)).log;
  const settled = () =>
    until(
      async () => (await site.count(`waybill.frames where live and body like '%"forward"%'`)) === 0,
    );
  const book = (node, count, voyage = "V") =>
    node.engine.publishMany(
      TENANT,
      range(count).map((n) => input("Booked", { no: `B${n}`, voyage })),
    );

  it("gives a case its kept messages before a later one, on any server", async () => {
    const [one, other] = [await site.node(), await site.node()];
    await one.engine.publishMany(
      TENANT,
      range(250).map((n) => input("GatedIn", { container: "X", n })),
    );
    await other.engine.publishMany(TENANT, [
      input("Booked", { no: "A", boxes: ["X"] }),
      input("Noted", { no: "A", n: 250 }),
      input("GatedIn", { container: "X", n: 251 }),
    ]);
    expect(await logOf("A")).to.deep.equal(range(252));
  });

  it("never loses a message, or takes it twice, when it races the cases that come under its value", async () => {
    const nodes = [await site.node(), await site.node()];
    const lane = async (name) => {
      for (const round of range(8 * RUNS)) {
        const container = `X${name}-${round}`;
        const send = (node) => node.publish("GatedIn", { container, n: 1 }, "gate");
        const begin = (node, no) =>
          node.publish("Booked", { no: `${container}${no}`, boxes: [container] });
        const [first, second] = round % 2 ? nodes : nodes.toReversed();
        const racers = [send(first), begin(second, "A")];
        if (round % 4 === 2) racers.push(send(second));
        if (round % 4 === 3) racers.push(begin(first, "B"));
        const [{ dispatch }] = await Promise.all(racers);
        const logs = async () => [
          ...(await logOf(`${container}A`)),
          ...(round % 4 === 3 ? await logOf(`${container}B`) : []),
        ];
        const isAmbiguous = dispatch.detail.decisions[0].reason === "AMBIGUOUS";
        expect(await logs(), container).to.deep.equal(isAmbiguous ? [] : [1]);
      }
    };
    await Promise.all(range(4).map(lane));
  });

  it("ends as if the messages of one call had come one by one", async () => {
    const node = await site.node();
    const [no, box] = [fc.constantFrom("A", "B", "C"), fc.constantFrom("X", "Y")];
    const step = fc.oneof(
      fc.record({
        message: fc.constant("Booked"),
        no,
        boxes: fc.uniqueArray(box),
        voyage: fc.constant("V"),
      }),
      fc.record({ message: fc.constant("Loaded"), no, boxes: fc.uniqueArray(box) }),
      fc.record({ message: fc.constant("Closed"), no }),
      fc.record({ message: fc.constant("GatedIn"), container: box }),
      fc.record({ message: fc.constant("GatedIn"), container: box }),
      fc.record({ message: fc.constant("Moved"), voyage: fc.constant("V") }),
    );
    const samples = fc.sample(fc.array(step, { minLength: 6, maxLength: 12 }), {
      seed: 18,
      numRuns: 10 * RUNS,
    });
    const play = async (steps, run) => {
      const inputsIn = (world) =>
        steps.map(({ message, ...fields }, n) => {
          const named = (it) => (Array.isArray(it) ? it.map(named) : `${it}${world}${run}`);
          const payload = Object.fromEntries(
            Object.entries(fields).map(([name, it]) => [name, named(it)]),
          );
          return input(message, fields.no ? payload : { ...payload, n });
        });
      await node.engine.publishMany(TENANT, inputsIn("M"));
      for (const each of inputsIn("S")) await node.engine.publish(TENANT, each);
      const logs = (world) =>
        Promise.all(
          ["A", "B", "C"].map(async (it) => (await site.facts(`${it}${world}${run}`))?.log),
        );
      // Two cases that come under a value together race for what was kept there.
      const casesWith = (box) =>
        new Set(steps.filter((it) => it.boxes?.includes(box)).map((it) => it.no));
      const mayRace = ["X", "Y"].some((box) => casesWith(box).size > 1);
      const outcome = async (world) => (mayRace ? (await logs(world)).flat().sort() : logs(world));
      expect(await outcome("M"), JSON.stringify(steps)).to.deep.equal(await outcome("S"));
    };
    await Promise.all(samples.map(play));
  });

  it("counts the cases that a message for every case reaches, and knows its repeat", async () => {
    const node = await site.node();
    await book(node, 3);
    const etd = "2900-01-01T00:00:00Z";
    for (const duplicate of [false, true]) {
      const answer = await node.publish("Moved", { voyage: "V", n: 1, etd }, "move");
      expect(answer.duplicate).to.equal(duplicate);
      expect(answer.dispatch.detail.decisions[0]).to.include({ kind: "ASSIGN", reached: 3 });
    }
    expect(
      await site.count(`waybill.tasks where (detail ->> 'dueAt')::bigint = ${Date.parse(etd)}`),
    ).to.equal(3);
    const other = await refusalOf(node.publish("Moved", { voyage: "V", n: 2 }, "move"));
    expect(other.code).to.equal("CONFLICT");
  });

  it("goes on with a fan-out whose server has died, and keeps later messages behind it", async () => {
    const [dying, other] = [await site.node(), await site.node()];
    await book(other, 3);
    dying.once["after-commit"] = () => dying.kill();
    dying.publish("Moved", { voyage: "V", n: 1 }).catch(() => {});
    await until(() => dying.dead);
    await other.publish("Closed", { no: "B1" });
    await other.publish("Closed", { no: "B2" });
    await other.publish("Moved", { voyage: "V", n: 2 });
    expect(await logOf("B0")).to.deep.equal([1, 2]);
  });

  it("covers the live cases when a deploy adds an index, also for a server that has not heard of it", async () => {
    const without = VOYAGES.replace(
      "case.boxes\n  index",
      "filter(case.boxes, it => false)\n  index",
    );
    await site.deploy(without);
    const [node, unaware] = [await site.node({ handlers: {} }), await site.node()];
    await unaware.publish("Booked", { no: "A", boxes: ["X"] });
    await node.publish("GatedIn", { container: "X", n: 1 });
    await site.deploy(VOYAGES);
    await unaware.publish("Loaded", { no: "A", boxes: ["X", "Y"] });
    await unaware.publish("GatedIn", { container: "Y", n: 2 });
    await until(async () => (await logOf("A")).length === 2);
    expect(await logOf("A")).to.have.members([1, 2]);
  });

  it("knows the repeat of a kept message after the case of its value has been pruned", async () => {
    const node = await site.node();
    await node.publish("GatedIn", { container: "X", n: 1 }, "gate");
    await node.publish("GatedIn", { container: "Y", n: 2 });
    await node.publish("Booked", { no: "A", boxes: ["X"] });
    await settled();
    expect((await prune(site.database, 0)).cases).to.equal(1);
    expect((await node.publish("GatedIn", { container: "X", n: 1 }, "gate")).duplicate).to.equal(
      true,
    );
    await node.publish("Loaded", { no: "A", boxes: ["Y"] });
    expect(await logOf("A")).to.deep.equal([1, 2]);
  });

  it("bounds the messages that wait to find their cases", async () => {
    const node = await site.node({ limits: { queueBytes: 20_000 } });
    const inputs = range(20).map((n) => input("GatedIn", { container: "X", n }));
    const answers = await node.engine.publishMany(TENANT, inputs);
    expect(answers.at(-1).message).to.match(/^Too many messages are waiting/);
    expect((await node.publish("GatedIn", { container: "X", n: 0 })).duplicate).to.equal(false);
  });

  it("is checked by `db verify`", async () => {
    const node = await site.node();
    await node.publish("Booked", { no: "A", boxes: ["X"] });
    await site.sql("update waybill.index_entries set value = 'Y'");
    const [violation] = await verifyDatabase(site.database);
    expect(violation.detail).to.equal("It lacks 1 entries, and has 1 too many");
    await site.sql("update waybill.index_entries set value = 'X'");
  });
});
