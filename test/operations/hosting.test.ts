import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { graphql, startServer } from "../support/cli.js";
import { ordersPack, placed } from "../support/orders.js";
import { freshDatabase, query } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { installPack } from "./installed.js";
import { bindErp, invoiced, invoicesPack, LOOPBACK } from "./invoices.js";
import { PGBOUNCER, startPgBouncer } from "./pgbouncer.js";

const faultsOf = (server) => server.stderr().match(/^.*"level":"(warn|error|fatal)".*$/gm) ?? [];

/** An empty database whose owner has no right beyond it. */
async function ownedDatabase(user) {
  const url = new URL(await freshDatabase());
  await query(
    url.href,
    `create role ${user} login; alter database ${url.pathname.slice(1)} owner to ${user}`,
  );
  return Object.assign(url, { username: user }).href;
}

describe("hosting", () => {
  const receiver = useReceivers();
  const closers = [];
  afterEach(async () => {
    for (const close of closers.splice(0).reverse()) await close();
  });

  async function billsAndPrunes(databaseUrl, settings) {
    const site = await installPack(databaseUrl, invoicesPack(), { ...LOOPBACK, ...settings });
    closers.push(() => site.close());
    const erp = await receiver();
    await Promise.all(["api", "worker"].map((part) => site.serve(["--only", part])));
    await bindErp(site, erp);
    const orders = Array.from({ length: 30 }, (_, n) => `N${n}`);
    for (const message of ["Placed", "Paid"]) {
      await Promise.all(orders.map((no) => site.publish(message, { no })));
    }
    await site.completed(orders.length);
    expect(invoiced(erp)).to.have.members(orders);
    const { nodes } = await site.ask(
      "{ events(filter: { kinds: [PROCESS_COMPLETED] }) { nodes { kind } } }",
    );
    expect(nodes).to.have.length(orders.length);
    expect(site.servers.flatMap(faultsOf)).to.deep.equal([]);
    expect(await Promise.all(site.servers.map((server) => server.stop()))).to.deep.equal([0, 0]);
    const done = await Promise.all([
      site.db("prune", "--older-than", "0s"),
      site.db("restored"),
      site.db("verify"),
    ]);
    expect(done[0].cases).to.equal(orders.length);
  }

  it("needs no superuser", async () => {
    const url = await ownedDatabase("plain");
    expect(await query(url, "show is_superuser")).to.deep.equal([{ is_superuser: "off" }]);
    await billsAndPrunes(url, {});
  });

  const behind = "works behind PgBouncer in transaction mode";
  (PGBOUNCER ? it : it.skip)(PGBOUNCER ? behind : `${behind} (it is not installed)`, async () => {
    const direct = await ownedDatabase("pooled");
    const pooler = await startPgBouncer(direct);
    closers.push(() => pooler.stop());
    await billsAndPrunes(pooler.url, {
      WAYBILL_PREPARED_STATEMENTS: "false",
      WAYBILL_LISTEN_URL: direct,
    });
  });

  it("lets several processes start at once on an empty database", async () => {
    const env = { DATABASE_URL: await freshDatabase() };
    const pack = ordersPack();
    const servers = await Promise.all([1, 2, 3].map(() => startServer(["dev", pack], { env })));
    closers.push(...servers.map((server) => () => server.stop()));
    const text = "mutation($input: PublishInput!) { publish(input: $input) { duplicate } }";
    await Promise.all(
      servers.map((server, n) => graphql(server, text, { input: placed(`N${n}`) })),
    );
    const count = async (from) =>
      (await query(env.DATABASE_URL, `select from waybill.${from}`)).length;
    await until(async () => (await count("processes where state = 'COMPLETED'")) === 3);
    expect(await count("releases")).to.equal(1);
    expect(servers.flatMap(faultsOf)).to.deep.equal([]);
  });

  it("loses and repeats nothing in a rolling restart under load", async () => {
    const pack = invoicesPack("() => new Promise((resolve) => setTimeout(resolve, 200, 7))");
    const site = await installPack(await freshDatabase(), pack, LOOPBACK);
    closers.push(() => site.close());
    const erp = await receiver();
    const old = await Promise.all([site.serve(), site.serve()]);
    await bindErp(site, erp);

    // Like any sender, it repeats a message that got no answer, under the same id.
    const send = (message, no) =>
      until(() => site.publish(message, { no }, `${message} ${no}`).catch(() => false));
    const orders = [];
    let rolling = true;
    const load = [1, 2].map(async () => {
      for (; rolling; await sleep(25)) {
        const no = `N${orders.length}`;
        orders.push(no);
        await send("Placed", no);
        await send("Paid", no);
      }
    });
    try {
      for (const server of old) {
        const before = erp.requests.length;
        await until(() => erp.requests.length > before + 5);
        expect(await server.stop()).to.equal(0);
        await site.serve();
      }
    } finally {
      rolling = false;
      await Promise.all(load);
    }
    await site.completed(orders.length);
    expect(invoiced(erp)).to.have.members(orders);
    expect(await site.count("cases where facts ->> 'price' = '7'")).to.equal(orders.length);
    expect(await site.count("tasks where json_array_length(detail -> 'executions') > 1")).to.equal(
      0,
    );
    await site.verify();
  });
});
