import { expect } from "chai";
import { until } from "../support/until.js";
import { job, refusalOf, TENANT, useInstallation } from "./installation.js";

const PACK = `
case JOB key id { id: Text, total: Int = 0 }
message Open for JOB { id: Text, width: Int }
message Note for JOB { id: Text, text: Text }
message Finish for JOB { id: Text }
role DESK { owner "desk", writes total }
skill Make(n: Int) -> Text { executor code }
skill Free(text: Text) { executor code }
workflow MAKE(width: Int) for JOB owner DESK on failure hold {
  outcome DONE
  each parts = n in range(1, width) join all {
    task made = Make(n: n) { undo Free(text: made) }
    yield made
    after 1d { fail "late" }
  }
  wait finish = Finish { after 1d { } }
  set case.total = count(parts)
  complete DONE
}
process WORK for JOB on failure hold {
  begin on Open as open { start MAKE(width: open.width) }
  rule done when reached(MAKE.DONE) { complete }
}`;

const textOf = (n, bytes) => `${n} `.padEnd(bytes, "x");

describe("a case that holds too much", () => {
  const site = useInstallation();
  beforeEach(() => site.deploy(PACK));

  async function worker(limits, bytes = 20_000) {
    const freed = [];
    const Free = ({ text }) => void freed.push(text);
    const node = await site.node({ limits, handlers: { Make: ({ n }) => textOf(n, bytes), Free } });
    async function operate(kind) {
      const [{ id }] = await site.sql("select id from waybill.processes order by case_id limit 1");
      const command = { kind, processId: id, force: false, actor: "test", reason: "full" };
      await node.engine.execute(TENANT, job("a"), command);
    }
    return Object.assign(node, { freed, operate });
  }
  const held = () => until(() => site.count("waybill.alerts where text like '%CASE_BYTES%'"));
  const made = () => site.count("waybill.tasks where step = 'made' and state = 'SUCCEEDED'");
  const cancelled = () => until(() => site.count("waybill.processes where state = 'CANCELLED'"));

  it("is held while other cases go on, and goes on under a higher limit", async () => {
    const first = await worker({ caseBytes: 200_000 });
    await first.publish("Open", { id: "a", width: 40 });
    await first.publish("Finish", { id: "a" });
    await held();
    await first.publish("Open", { id: "b", width: 1 });
    await first.publish("Finish", { id: "b" });
    await site.completed(1);
    expect((await site.facts("a")).total).to.equal(0);
    await first.engine.stop();

    const second = await worker({});
    await second.operate("resumeProcess");
    await site.completed(2);
    expect((await site.facts("a")).total).to.equal(40);
    expect(await made()).to.equal(41);
  });

  for (const [how, width, bytes] of [
    ["whole", 6, 20_000],
    ["without its values", 10, 900_000],
  ] as const) {
    it(`is loaded ${how} and cancelled when it is far past the limit, and each undo gets its value`, async () => {
      const first = await worker({}, bytes);
      await first.publish("Open", { id: "a", width });
      await until(() => site.count("waybill.tasks where step = 'finish'"));
      await first.engine.stop();

      const second = await worker({ caseBytes: 2.5 * bytes });
      await second.operate("cancelProcess");
      await cancelled();
      const numbers = second.freed.map((text) => Number.parseInt(text));
      expect(numbers).to.have.members(Array.from({ length: width }, (_, n) => n + 1));
      expect(second.freed.every((text, at) => text === textOf(numbers[at], bytes))).to.equal(true);
    });
  }

  it("refuses to keep more messages, also in another process, and still takes others", async () => {
    const limits = { keptBytes: 50_000 };
    const note = { id: "a", text: textOf(0, 20_000) };
    const first = await worker(limits);
    await first.publish("Note", note);
    await first.publish("Note", note);

    const second = await worker(limits);
    const refusal = await refusalOf(second.publish("Note", note));
    expect(refusal.code).to.equal("LIMIT_EXCEEDED");
    expect(refusal.message).to.include("WAYBILL_LIMIT_KEPT_BYTES");
    await second.publish("Open", { id: "a", width: 1 });
    await second.publish("Finish", { id: "a" });
    await site.completed();
  });
});
