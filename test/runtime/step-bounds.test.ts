import { expect } from "chai";
import { until } from "../support/until.js";
import { useInstallation } from "./installation.js";

const PACK = `
case JOB key id { id: Text }
message Open for JOB { id: Text, width: Int }
message Note for JOB { id: Text, text: Text }
role DESK { owner "desk" }
skill Read() { executor human }
workflow READ(width: Int) for JOB owner DESK on failure hold {
  outcome DONE
  each parts = n in range(1, width) join all {
    task read = Read() { attach Note }
    after 1d { fail "late" }
  }
  complete DONE
}
process WORK for JOB on failure hold { begin on Open as open { start READ(width: open.width) } }`;

describe("the room that steps take", () => {
  const site = useInstallation();
  let node;
  beforeEach(async () => {
    await site.deploy(PACK);
    node = await site.node({ limits: { caseBytes: 60_000 } });
  });
  const note = (n) => node.publish("Note", { id: "a", text: `${n}`.padEnd(4000, "x") });
  const alerted = (text) => until(() => site.count(`waybill.alerts where text like '%${text}%'`));

  it("holds a case that is full of empty branches", async () => {
    await node.publish("Open", { id: "a", width: 200 });
    await alerted("CASE_BYTES");
    expect(await site.count("waybill.tasks")).to.be.below(140);
  });

  it("refuses an attachment past the step's share", async () => {
    await node.publish("Open", { id: "a", width: 1 });
    await note(1);
    await note(2);
    const refusal = await note(3).catch((error) => error);
    expect(refusal.message).to.include("no room for more attachments");
  });

  it("holds a step that is offered more kept messages than it can attach", async () => {
    for (const n of [1, 2, 3]) await note(n);
    await node.publish("Open", { id: "a", width: 1 });
    await alerted("no room for more attachments");
    expect(await site.count("waybill.dispatches where kind = 'ATTACH'")).to.equal(2);
  });
});
