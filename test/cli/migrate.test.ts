import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { graphql, jsonLines, startServer, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";

const pack = (steps) => `
  case ORDER key no { no: Int, fee: Int = 0 }
  message Placed for ORDER { no: Int }
  message Paid for ORDER { no: Int }
  message Collected for ORDER { no: Int }
  role DESK { owner "desk-lead", writes fee }
  workflow HANDLE() for ORDER owner DESK on failure hold { outcome DONE ${steps} complete DONE }
  process SALE for ORDER on failure hold {
    begin on Placed { start HANDLE() }
    rule done on HANDLE.DONE { complete }
  }`;
const wait = (name, message) => `wait ${name} = ${message} { after 9d { fail "late" } }`;
const FIRST = pack(`${wait("paid", "Paid")} ${wait("collected", "Collected")}`);
const SECOND = pack(
  `let fee = 3 ${wait("payment", "Paid")} ${wait("collected", "Collected")} set case.fee = fee`,
);

describe("waybill diff and waybill migrate @long", () => {
  let server;
  let next;
  const run = (...words) => waybill(words, { env: server.env });
  const json = async (...words) => JSON.parse((await run(...words, "--json")).stdout);
  const publish = (message, numbers) =>
    waybill(["publish", "-"], {
      env: server.env,
      input: jsonLines(numbers.map((no) => ({ message, payload: { no } }))),
    });

  before(async () => {
    const env = { DATABASE_URL: await freshDatabase() };
    server = await startServer(["dev", folderWith({ "sale.way": FIRST })], { env });
    next = folderWith({ "sale.way": SECOND });
    await publish(
      "Placed",
      Array.from({ length: 520 }, (_, no) => no),
    );
    await publish("Paid", [0, 1, 2]);
  });
  after(() => server.stop());

  it("says in Markdown what would change and which instances could not follow, and deploys nothing", async () => {
    const { status, stdout } = await run("diff", next);
    expect(status).to.equal(0);
    expect(stdout).to.include("- changed workflow `HANDLE`\n  - added step `payment`");
    expect(stdout).to.include(
      "- `SALE`: 0 of 520 live instances could migrate\n  - 517 blocked: `HANDLE.paid: this wait is open",
    );
    expect(stdout).to.include("  - 3 blocked: `HANDLE.fee: something ahead needs its result");
    const { migrations } = await json("diff", next, "--rename", "HANDLE.paid=HANDLE.payment");
    expect(migrations[0].blockers.map(({ code, instances }) => [code, instances])).to.eql([
      ["RESULT_MISSING", 520],
    ]);
    expect((await graphql(server, "{ release { number } }")).release.number).to.equal(1);
  });

  it("refuses wrong usage and names that do not exist", async () => {
    expect((await run("migrate", "SALE", "--apply")).status).to.equal(2);
    expect((await run("migrate", "SALE", "--rename", "paid")).status).to.equal(2);
    expect(await run("migrate", "SALES")).to.include({
      status: 1,
      stderr: "error: there is no such process; did you mean `SALE`?\n",
    });
  });

  it("plans, moves those that can move, and does the rest when it is run again", async () => {
    await run("deploy", next);
    const results = join(next, "results.json");
    writeFileSync(results, '\uFEFF{ "HANDLE.fee": 9 }\r\n');
    const words = ["migrate", "SALE", "--results", results];
    const apply = ["--apply", "--reason", "a fee"];
    expect(await json(...words)).to.include({ toRelease: 2, ready: 3, blocked: 517, migrated: 0 });

    const partial = await run(...words, ...apply);
    expect([partial.status, partial.stdout.split("\n")[0]]).to.eql([
      1,
      "SALE to release 2: 3 migrated, 517 blocked.",
    ]);
    const renamed = [...words, ...apply, "--rename", "HANDLE.paid=HANDLE.payment"];
    expect(await json(...renamed)).to.include({ migrated: 517, blocked: 0 });
    expect(await json(...renamed)).to.include({ migrated: 0, blocked: 0 });

    await publish("Paid", [7]);
    await publish("Collected", [7]);
    const query = `{ case(type: "ORDER", key: "7") { facts processInstances { state releaseNumber } } }`;
    expect((await graphql(server, query)).case).to.eql({
      facts: { no: 7, fee: 9 },
      processInstances: [{ state: "COMPLETED", releaseNumber: 2 }],
    });
  });

  it("migrates back, and answers CONFLICT for a version that is stale", async () => {
    const renames = [{ from: "HANDLE.payment", to: "HANDLE.paid" }];
    const plan = `query ($renames: [Rename!]) {
      planMigration(input: { process: "SALE", toRelease: 1, renames: $renames }, first: 2) {
        totalCount nodes { processInstanceId version state }
      }
    }`;
    const { totalCount, nodes } = (await graphql(server, plan, { renames })).planMigration;
    expect([totalCount, ...nodes.map(({ state }) => state)]).to.eql([519, "READY", "READY"]);
    const instances = nodes.map((it, stale) => ({
      id: it.processInstanceId,
      expectedVersion: it.version - stale,
    }));
    const input = { instances, toRelease: 1, renames, reason: "back" };
    const { migrate } = await graphql(
      server,
      "mutation ($input: MigrateInput!) { migrate(input: $input) { state } }",
      { input },
    );
    expect(migrate.map(({ state }) => state)).to.eql(["MIGRATED", "CONFLICT"]);
    expect((await run("db", "verify")).status).to.equal(0);
  });

  it("refuses a supplied result that cites evidence which does not exist", async () => {
    const scanned = `${SECOND.replace("let fee", "task scan = Scan() let fee")}
      skill Scan() -> Evidence { executor external }`;
    const folder = folderWith({
      "sale.way": scanned,
      "results.json": '{ "HANDLE.scan": "nothing" }',
    });
    await run("deploy", folder);
    expect(await run("migrate", "SALE", "--results", join(folder, "results.json"))).to.include({
      status: 1,
      stderr: 'error: there is no evidence "nothing"\n',
    });
  });
});
