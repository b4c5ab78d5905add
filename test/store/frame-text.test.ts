import { expect } from "chai";
import { useInstallation } from "../runtime/installation.js";
import { until } from "../support/until.js";

const PROGRAM = `
type Page { text: Text }
case JOB key id { id: Text, said: [Text] = [] }
message Run for JOB { id: Text, size: Int }
message Reply for JOB { id: Text }
role DESK { owner "lead", writes said }
skill Write(letter: Text, size: Int) -> Page { executor code }
workflow RUN(size: Int) for JOB owner DESK on failure hold {
  outcome DONE
  task constructor = Write(letter: "a", size: size)
  task short = Write(letter: "b", size: 1)
  wait one = Reply { after 1h { fail "late" } }
  task last = Write(letter: "c", size: size)
  wait two = Reply { after 1h { fail "late" } }
  set case.said = [constructor.text, short.text, last.text]
  complete DONE
}
process FLOW for JOB on failure hold {
  begin on Run as m { start RUN(size: m.size) }
  rule finish when reached(RUN.DONE) { complete }
}`;

describe("the long results behind a path", () => {
  const site = useInstallation();
  const handlers = { Write: ({ letter, size }) => ({ text: letter.repeat(size) }) };
  const waitsAt = (step) => until(() => site.count(`waybill.tasks where step = '${step}'`));

  for (const { where, limits } of [
    { where: "cached", limits: {} },
    { where: "loaded afresh for each step", limits: { cacheBytes: 2 } },
  ]) {
    it(`are stored only with their tasks, and come back whole when the case is ${where}`, async () => {
      await site.deploy(PROGRAM);
      const [worker, api] = [await site.node({ handlers, limits }), await site.node({ limits })];
      await worker.publish("Run", { id: "a", size: 5000 });
      await waitsAt("one");
      await api.publish("Reply", { id: "a" });
      await waitsAt("two");
      const [{ bytes }] = await site.sql("select max(length(body)) as bytes from waybill.frames");
      expect(bytes).to.be.below(1000);

      await api.publish("Reply", { id: "a" });
      await site.completed();
      expect((await site.facts("a")).said).to.eql(["a".repeat(5000), "b", "c".repeat(5000)]);
    });
  }
});
