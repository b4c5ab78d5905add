import { expect } from "chai";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";
import { dump, restore } from "./backup.js";
import { attach, installPack } from "./installed.js";

const PROGRAM = `
case JOB key id { id: Text, said: Text = "" }
message Run for JOB { id: Text }
role DESK { owner "lead", writes said }
skill Write() -> Text { executor code }
skill Echo(text: Text) -> Text { executor code  attempts 2 }
workflow RUN() for JOB owner DESK on failure hold {
  outcome DONE
  task long = Write()
  task echo = Echo(text: "!")
  set case.said = "\${long}\${echo}"
  complete DONE
}
process FLOW for JOB on failure hold {
  begin on Run { start RUN() }
  rule finish when reached(RUN.DONE) { complete }
}`;

const CONFIG = `export default { handlers: {
  Write: () => "貨".repeat(500),
  Echo: ({ text }) => (process.env.RESTORED ? text : new Promise(() => {})),
} };`;

describe("a backup that was taken during an attempt @long", () => {
  const sites = [];
  after(() => Promise.all(sites.map((site) => site.close())));

  it("has the running task and the result that its path cites, and runs on", async () => {
    const pack = folderWith({ "job.way": PROGRAM, "waybill.config.mjs": CONFIG });
    const old = await installPack(await freshDatabase(), pack);
    sites.push(old);
    await old.serve();
    await old.publish("Run", { id: "a" });
    await until(() => old.count("tasks where step = 'echo'"));

    const url = await freshDatabase();
    restore(url, dump(old.databaseUrl));
    const site = await attach(url, pack, { RESTORED: "yes" });
    sites.push(site);
    const counts = ["tasks", "frames where results notnull"].map(site.count);
    expect(await Promise.all(counts)).to.eql([2, 1]);
    await site.db("restored");
    await site.serve();
    await site.completed(1);

    const { nodes } = await site.ask("{ tasks { nodes { executions { state } } } }");
    expect(nodes.map(({ executions }) => executions.map(({ state }) => state))).to.eql([
      ["LOST", "SUCCEEDED"],
      ["SUCCEEDED"],
    ]);
    const [{ facts }] = await site.sql("select facts from waybill.cases");
    expect(facts.said).to.equal(`${"貨".repeat(500)}!`);
    await site.verify();
  });
});
