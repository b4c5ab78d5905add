import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { startEmbeddedPostgres } from "../../src/app/postgres/embedded.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { IS_RESTORED } from "../../src/store/upkeep/origin.js";
import { refusalOf } from "../runtime/installation.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase, query } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { dump, restore } from "./backup.js";
import { attach, installPack } from "./installed.js";
import { bindErp, invoiced, LOOPBACK } from "./invoices.js";

const isRestored = async (url) => (await query(url, `select ${IS_RESTORED} as is`))[0].is;

describe("a database", () => {
  let folder;
  let server;
  const start = async () => (server = await startEmbeddedPostgres(folder));
  before(async () => {
    folder = folderWith({});
    await migrateDatabase((await start()).url);
  });
  after(() => server.stop());

  it("is not taken for a copy after a vacuum, a restart or a crash", async () => {
    await query(server.url, "vacuum (full, freeze) waybill.origin");
    await server.stop();
    process.kill((await start()).pid, "SIGKILL");
    await server.stop();
    expect(await isRestored((await start()).url)).to.equal(false);
  });

  it("is known for a copy when it has been recovered from an archive", async () => {
    await server.stop();
    writeFileSync(join(folder, "postgres/recovery.signal"), "");
    appendFileSync(join(folder, "postgres/postgresql.auto.conf"), "restore_command = 'false'\n");
    const { url } = await start();
    await until(async () => (await query(url, "select where not pg_is_in_recovery()")).length);
    expect(await isRestored(url)).to.equal(true);
  });

  it("is known for a copy when its rows have been loaded again into the same tables", async () => {
    const url = await freshDatabase();
    await migrateDatabase(url);
    await query(
      url,
      `create table saved as table waybill.origin; truncate waybill.origin;
       insert into waybill.origin table saved`,
    );
    expect(await isRestored(url)).to.equal(true);
  });
});

/** Each order takes another way to a payment or a send. */
const PROGRAM = `
case ORDER key no { no: Text }
message Placed for ORDER { no: Text }
channel ERP(no: Text) {}
role DESK { owner "desk", channels ERP }
skill Check() { executor code }
skill Pay() { executor code  unrepeatable }
skill Wire() { executor external  unrepeatable }
workflow BILL() for ORDER owner DESK on failure compensate {
  outcome DONE
  if case.no == "timer" { sleep rest = 1ms }
  if case.no in ["behind", "send", "relay"] { task check = Check() }
  if case.no == "send" { send invoice = ERP(no: case.no) }
  else if case.no == "external" { task wire = Wire() }
  else if case.no != "relay" { task pay = Pay() }
  complete DONE
}
process BILLING for ORDER on failure hold {
  begin on Placed { start BILL() }
  rule finish when reached(BILL.DONE) {
    if case.no == "relay" { publish Placed(no: "relayed") }
    complete
  }
}`;
const CONFIG = "export default { handlers: { Check() {}, Pay() {} } }";
const ORDERS = ["ready", "timer", "behind", "send", "relay", "external"];
const CLAIM = 'mutation { claimTasks(skills: ["Wire"]) { leaseToken } }';

describe("a restored dump", () => {
  const receiver = useReceivers();
  const sites = [];
  let backup;
  let erp;
  let pack;
  after(() => Promise.all(sites.map((site) => site.close())));

  before(async () => {
    pack = folderWith({ "a.way": PROGRAM, "waybill.config.mjs": CONFIG });
    const old = await installPack(await freshDatabase(), pack, LOOPBACK);
    sites.push(old);
    const api = await old.serve(["--only", "api"]);
    for (const no of ORDERS) await old.publish("Placed", { no });
    await api.stop();
    backup = dump(old.databaseUrl);
  });

  async function serveCopy(url) {
    restore(url, backup);
    const site = await attach(url, pack, LOOPBACK);
    sites.push(site);
    const server = await site.serve();
    await bindErp(site, (erp = await receiver()));
    const readiness = () => fetch(new URL("/readyz", server.url));
    expect((await (await readiness()).json()).reason).to.include("waybill db restored");
    expect((await refusalOf(site.ask(CLAIM))).message).to.include("waybill db restored");
    expect(await site.ask("{ databaseRestored }")).to.equal(true);
    return { site, ready: () => until(async () => (await readiness()).ok) };
  }

  it("runs nothing until `db restored`, and then holds all that it would repeat", async () => {
    const { databaseUrl } = sites[0];
    await query(databaseUrl, "drop schema waybill_reports, waybill, graphile_worker cascade");
    const { site, ready } = await serveCopy(databaseUrl);
    await site.publish("Placed", { no: "meanwhile" });
    expect(await site.count("tasks where state = 'SUCCEEDED' and skill notnull")).to.equal(0);

    expect(await site.db("restored")).to.include({ tasks: 4 });
    await ready();
    await until(async () => (await site.count("alerts where text like '%restored%'")) === 7);
    const held = await site.sql(`
      select c.key::json ->> 0 as no from waybill.tasks t, waybill.cases c
      where c.id = t.case_id and t.held order by 1`);
    expect(held.map(({ no }) => no).join()).to.equal(
      "behind,external,meanwhile,ready,relayed,timer",
    );
    expect(await site.count("deliveries where state = 'UNKNOWN'")).to.equal(1);
    expect(await site.ask(CLAIM)).to.eql([]);

    await site.publish("Placed", { no: "new" });
    await site.completed(3);
    expect(await site.count("tasks where skill = 'Pay' and state = 'SUCCEEDED'")).to.equal(1);
    expect(invoiced(erp)).to.eql([]);
    await site.verify();
  });

  it("holds nothing if the operator says that it lost nothing", async () => {
    const { site, ready } = await serveCopy(await freshDatabase());
    await site.db("restored", "--nothing-lost");
    await ready();
    expect(await site.ask(CLAIM)).to.have.length(1);
    await site.completed(6);
    await until(() => invoiced(erp).length === 1);
    expect(await site.count("tasks where held")).to.equal(0);
  });
});
