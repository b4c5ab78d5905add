import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { IR_FORMAT } from "../../src/ir/definition.js";
import { CASE_FORMAT } from "../../src/store/formats.js";
import { refusalOf } from "../runtime/installation.js";
import { graphql, startServer, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { installPack } from "./installed.js";
import { bindErp, invoiced, invoicesPack, LOOPBACK } from "./invoices.js";
import { laterBuild } from "./later-build.js";

const PUBLISH = "mutation($input: PublishInput!) { publish(input: $input) { duplicate } }";

/** It notes each of its runs, and is slow enough for another process to write its case meanwhile. */
const PRICE = `async ({ note }) => {
  (await import("node:fs")).appendFileSync(process.env.JOURNAL, note + "\\n");
  await new Promise((resolve) => setTimeout(resolve, 150));
  return 7;
}`;

describe("a rolling upgrade under load @long", () => {
  const receiver = useReceivers();
  let site, pack, erp, env, orders;
  /** The processes that the load balancer knows. */
  let servers;

  const publishOn = ({ url }, message, no) => {
    const payload = message === "Placed" ? { no, note: no } : { no };
    return graphql({ url, key: site.key }, PUBLISH, { input: { message, payload, id: message } });
  };

  /** Like a client that follows the manual: it repeats a message that is refused as UNAVAILABLE. */
  async function publish(message, no, turn) {
    for (; ; turn++) {
      const server = servers[turn % servers.length];
      try {
        return await publishOn(server, message, no);
      } catch (error) {
        if (servers.includes(server) && !error.message.includes("UNAVAILABLE")) throw error;
        await sleep(10);
      }
    }
  }

  /** Keeps orders coming during `work`. Each is placed through one process and paid through the next. */
  async function underLoad(work) {
    let isOver = false;
    async function lane() {
      while (!isOver) {
        const turn = orders.push(`n${orders.length}`) - 1;
        await publish("Placed", orders[turn], turn);
        await publish("Paid", orders[turn], turn + 1);
        await sleep(100);
      }
    }
    await Promise.all([lane(), lane(), lane(), work().finally(() => (isOver = true))]);
  }

  async function moreOrders() {
    const wanted = orders.length + 20;
    await until(() => orders.length >= wanted);
  }

  async function start(build?) {
    const server = await startServer(["serve", pack], { env, build });
    site.servers.push(server);
    servers.push(server);
    return server;
  }

  async function stop(server) {
    servers = servers.filter((other) => other !== server);
    expect(await server.stop()).to.equal(0);
  }

  async function run(build, words, more = {}) {
    const { status, stderr } = await waybill(words, { env: { ...env, ...more }, build });
    expect(status, stderr).to.equal(0);
  }

  async function expectEachOrderDoneOnce(build) {
    await site.completed(orders.length);
    expect(readFileSync(env.JOURNAL, "utf8").trim().split("\n")).to.have.members(orders);
    expect(invoiced(erp)).to.have.members(orders);
    expect(await site.count("cases where facts -> 'price' = '7'")).to.equal(orders.length);
    expect(await site.count("alerts")).to.equal(0);
    for (const server of site.servers) expect(server.stderr()).to.not.match(/"level":("error"|50)/);
    await run(build, ["db", "verify"]);
  }

  beforeEach(async () => {
    [pack, servers, orders] = [invoicesPack(PRICE), [], []];
    erp = await receiver(() => sleep(5, {}));
    site = await installPack(await freshDatabase(), pack);
    env = { DATABASE_URL: site.databaseUrl, JOURNAL: join(folderWith(), "journal"), ...LOOPBACK };
    site.url = (await start()).url;
    await bindErp(site, erp);
  });
  afterEach(() => site.close());

  it("lets two builds share cases after a new column, which the older keeps, and can go back", async () => {
    const [build, [older]] = [laterBuild({ raisesFormats: false }), servers];
    await underLoad(async () => {
      await moreOrders();
      await run(build, ["db", "migrate"]);
      const newer = await start(build);
      await publishOn(newer, "Placed", "marked");
      await moreOrders();
      await stop(older);
      await start();
      await moreOrders();
      await stop(newer);
    });
    orders.push("marked");
    await publishOn(servers[0], "Paid", "marked");
    await expectEachOrderDoneOnce(build);
    const marks = await site.sql(`
      select t.mark from waybill.tasks t join waybill.cases c on c.id = t.case_id
      where c.key = '["marked"]' and t.step = 'price'`);
    expect(marks).to.eql([{ mark: "later" }]);
    expect(await site.count("tasks where mark isnull")).to.be.above(0);
  });

  it("moves cases and releases in a higher format to the newer build", async () => {
    const [build, [older]] = [laterBuild({ raisesFormats: true }), servers];
    await underLoad(async () => {
      await run(build, ["db", "migrate"]);
      const newer = await start(build);
      await moreOrders();
      await moreOrders();
      const more = folderWith({
        "invoices.way": `${readFileSync(join(pack, "invoices.way"), "utf8")} enum Colour { RED }`,
      });
      await run(build, ["deploy", more], { WAYBILL_URL: newer.url, WAYBILL_KEY: site.key });
      const refusal = await refusalOf(publishOn(older, "Placed", "refused"));
      expect(refusal.message)
        .to.include("UNAVAILABLE")
        .and.include("Release 2 was written by a newer");
      await moreOrders();
      await stop(older);
      await moreOrders();
    });
    await expectEachOrderDoneOnce(build);
    expect(older.stderr()).to.include("left to a newer version of Waybill");
    const formats = await site.sql(`
      select array(select (program ->> 'format')::integer from waybill.releases order by number) as ir,
        array(select distinct format from waybill.cases order by 1) as cases`);
    expect(formats).to.eql([
      { ir: [IR_FORMAT, IR_FORMAT + 1], cases: [CASE_FORMAT, CASE_FORMAT + 1] },
    ]);
  });
});
