import { expect } from "chai";
import { refusalOf } from "../runtime/installation.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase, ownCluster } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { dump, restore } from "./backup.js";
import { attach, installPack } from "./installed.js";
import { bindErp, invoiced, invoicesPack, LOOPBACK } from "./invoices.js";

/** Each order sleeps, sends, and then makes another case send. */
const SLEEPERS = `
case ORDER key no { no: Text }
message Placed for ORDER { no: Text }
message Copied for ORDER { no: Text }
channel ERP(no: Text) {}
role DESK { owner "desk", channels ERP }
workflow BILL(pause: Duration) for ORDER owner DESK on failure hold {
  outcome DONE
  sleep rest = pause
  send invoice = ERP(no: case.no)
  complete DONE
}
process BILLING for ORDER on failure hold {
  begin on Placed { start BILL(pause: if case.no == "later" then 1d else 1s) }
  rule finish when reached(BILL.DONE) { publish Copied(no: "copy")  complete }
}
process COPYING for ORDER on failure hold {
  begin on Copied { start BILL(pause: 0s) }
}`;

describe("a backup that is restored into a new cluster @long", () => {
  const receiver = useReceivers();
  const sites = [];
  after(() => Promise.all(sites.map((site) => site.close())));

  it("carries on after `db restored`, and sends nothing twice", async () => {
    const pack = invoicesPack();
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const erp = await receiver(({ body }) => (body.includes("underway") ? released : {}));
    const [old, cluster] = await Promise.all([
      freshDatabase().then((url) => installPack(url, pack, LOOPBACK)),
      ownCluster(),
    ]);
    sites.push(old);
    const first = await old.serve();
    await bindErp(old, erp);
    for (const no of ["sent", "underway", "queued"]) {
      await old.publish("Placed", { no });
      await until(() => old.count(`deliveries where payload ->> 'no' = '${no}'`));
    }
    await until(() => erp.requests.length === 2);
    const backup = dump(old.databaseUrl);
    const cursor = String(await old.ask("{ cursor }"));
    release({});
    await until(() => erp.requests.length === 3);
    await first.stop();

    restore(cluster.url, backup);
    const site = await attach(cluster.url, pack, LOOPBACK);
    sites.push(site);
    expect(await site.db("restored")).to.deep.equal({ deliveries: 2, tasks: 0, workers: 1 });
    expect(await site.count("workers")).to.equal(0);
    await site.serve();
    const expired = await refusalOf(site.ask(`{ events(after: "${cursor}") { nodes { kind } } }`));
    expect(expired.message).to.include("CURSOR_EXPIRED");

    await site.publish("Placed", { no: "later" });
    await until(() => invoiced(erp).includes("later"));
    const { nodes } = await site.ask("{ deliveries(states: [UNKNOWN]) { nodes { id payload } } }");
    expect(nodes.map(({ payload }) => payload.no)).to.have.members(["underway", "queued"]);
    for (const { id } of nodes) {
      const finding = 'finding: SENT, receipt: "R", reason: "the ERP has it"';
      await site.ask(`mutation { reconcileDelivery(id: "${id}", ${finding}) { id } }`);
    }
    const orders = ["sent", "underway", "queued", "later"];
    for (const no of orders) await site.publish("Paid", { no });
    await site.completed(4);
    expect(invoiced(erp)).to.deep.equal(orders);
    await site.verify();
  });

  it("makes UNKNOWN what the timers that have come due since would send", async () => {
    const site = await installPack(await freshDatabase(), folderWith({ "a.way": SLEEPERS }));
    sites.push(site);
    // With no worker no timer fires, which leaves the database as a backup would have it.
    const server = await site.serve(["--only", "api"]);
    for (const no of ["due", "later"]) await site.publish("Placed", { no });
    const dueAt = Date.now() + 1000;
    await until(() => Date.now() > dueAt);
    await server.stop();
    expect(await site.count("deliveries")).to.equal(0);

    expect(await site.db("restored")).to.include({ deliveries: 2 });
    const sends = await site.sql("select payload ->> 'no' as no, state from waybill.deliveries");
    expect(sends).to.have.deep.members(["due", "copy"].map((no) => ({ no, state: "UNKNOWN" })));
    expect(await site.db("restored")).to.include({ deliveries: 0 });
    await site.verify();
  });
});
