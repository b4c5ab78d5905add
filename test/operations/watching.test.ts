import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "chai";
import { spawnWaybill } from "../support/cli.js";
import { ownCluster } from "../support/postgres.js";
import { HANG_UP, startReceiver } from "../support/receiver.js";
import { until } from "../support/until.js";
import { installPack } from "./installed.js";
import { bindErp, invoicesPack, LOOPBACK } from "./invoices.js";

const TOKEN = "scraper-token";
const PAYLOAD = "account 4711";

/** A note of "slow" runs until the test lets it end. Any other but none fails, quoting itself. */
const PRICE = `async ({ note }) => {
  if (note === "") return 7;
  if (note !== "slow") throw new Error(note);
  const fs = await import("node:fs");
  fs.writeFileSync(new URL("begun", import.meta.url), "");
  while (!fs.existsSync(new URL("end", import.meta.url))) await new Promise((r) => setTimeout(r, 20));
  return 7;
}`;

describe("watching a deployment @long", () => {
  const pack = invoicesPack(PRICE);
  let cluster, site, api, worker, erp;
  const status = async ({ url }, path, headers?) => (await fetch(url + path, { headers })).status;
  const linesOf = (server) =>
    server
      .stderr()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  async function scrape({ url }) {
    const response = await fetch(`${url}/metrics`, {
      headers: { authorization: `Bearer ${TOKEN}` },
    });
    const samples = (await response.text()).matchAll(/^waybill_(\S+) (\S+)$/gm);
    return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
  }

  before(async () => {
    cluster = await ownCluster();
    site = await installPack(cluster.url, pack, { ...LOOPBACK, WAYBILL_METRICS_TOKEN: TOKEN });
    api = await site.serve(["--only", "api"]);
    erp = await startReceiver(() => HANG_UP);
    await bindErp(site, erp);
  });
  after(() => Promise.all([site.close(), erp.close()]));

  it("gives metrics only to the bearer of the token", async () => {
    const as = (token) => status(api, "/metrics", token && { authorization: `Bearer ${token}` });
    expect(await Promise.all([undefined, site.key, TOKEN].map(as))).to.deep.equal([401, 401, 200]);
  });

  it("shows the backlog and its age while there is no worker", async () => {
    await site.publish("Placed", { no: "A" });
    await site.publish("Placed", { no: "B", note: PAYLOAD });
    const metrics = await scrape(api);
    expect(metrics).to.include({ 'tasks_ready{tenant="acme"}': 2, workers: 0, database_up: 1 });
    expect(metrics['tasks_ready_age_seconds{tenant="acme"}']).to.be.within(0.001, 60);
    expect(metrics.commit_seconds_count).to.be.at.least(2);
  });

  it("shows a worker's attempts, and holds and UNKNOWN deliveries", async () => {
    worker = await site.serve(["--only", "worker"]);
    await until(async () => (await scrape(worker))['deliveries_unknown{tenant="acme"}'] === 1);
    await until(() => site.count("tasks where held"));
    expect(await scrape(worker)).to.include({
      'tasks_ready{tenant="acme"}': 0,
      'tasks_held{tenant="acme"}': 1,
      'attempts_total{state="SUCCEEDED"}': 1,
      'attempts_total{state="FAILED"}': 1,
      workers: 1,
    });
  });

  it("gives each worker a port of its own, with no API, and no metrics without a token", async () => {
    const env = { DATABASE_URL: cluster.url };
    const children = [1, 2].map(() =>
      spawnWaybill(["serve", pack, "--only", "worker", "--json"], { env }),
    );
    try {
      for (const lines of children.map((it) =>
        createInterface(it.stdout)[Symbol.asyncIterator](),
      )) {
        const ready = JSON.parse((await lines.next()).value);
        const paths = ["/healthz", "/readyz", "/metrics", "/graphql", "/"];
        const statuses = await Promise.all(paths.map((path) => status(ready, path)));
        expect(statuses).to.deep.equal([200, 200, 404, 404, 404]);
      }
    } finally {
      for (const child of children) child.kill();
    }
    await until(async () => (await site.count("workers")) === 1);
  });

  it("logs the tenant and the case of a fault, and not the row that PostgreSQL quotes", async () => {
    await site.sql(`alter table waybill.dispatches add constraint numeric_notes
      check ((payload ->> 'note')::integer > 0) not valid`);
    await site.publish("Placed", { no: "C", note: PAYLOAD }).catch(() => {});
    await site.sql("alter table waybill.dispatches drop constraint numeric_notes");
    await until(() => api.stderr().includes("a request failed"));
    const fault = linesOf(api).find(({ level }) => level === "error");
    expect(fault).to.deep.include({ tenant: "acme", caseType: "ORDER", caseKey: ["C"] });
    expect(fault.err.code).to.equal("22P02");
    expect(linesOf(worker)[0]).to.deep.include({ tenant: "acme", caseKey: ["B"], skill: "Price" });
    for (const secret of [PAYLOAD, TOKEN, site.key]) {
      expect(api.stderr() + worker.stderr()).not.to.include(secret);
    }
  });

  it("is alive but not ready while the database is away", async () => {
    await cluster.stop();
    expect([await status(worker, "/healthz"), await status(worker, "/readyz")]).to.deep.equal([
      200, 503,
    ]);
    const metrics = await scrape(worker);
    expect(metrics).to.include({ database_up: 0 }).and.not.have.property("workers");
    await cluster.start();
    for (const server of [api, worker])
      await until(async () => (await status(server, "/readyz")) === 200);
  });

  it("is alive but not ready while a worker drains", async () => {
    await site.publish("Placed", { no: "D", note: "slow" });
    await until(() => existsSync(join(pack, "begun")));
    const stopped = worker.stop();
    await until(async () => (await status(worker, "/readyz")) === 503);
    expect(await status(worker, "/healthz")).to.equal(200);
    writeFileSync(join(pack, "end"), "");
    expect(await stopped).to.equal(0);
  });
});
