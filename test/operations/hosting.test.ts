import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { graphql, startServer } from "../support/cli.js";
import { ordersPack, placed } from "../support/orders.js";
import { freshDatabase, query } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { faultsOf, installPack } from "./installed.js";
import { bindErp, invoiced, invoicesPack, LOOPBACK } from "./invoices.js";

describe("hosting @long", () => {
  const receiver = useReceivers();
  const closers = [];
  afterEach(async () => {
    for (const close of closers.splice(0).reverse()) await close();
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
