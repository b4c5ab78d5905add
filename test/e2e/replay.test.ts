import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { start } from "../../src/app/index.js";
import { graphql, ROOT, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";

const PACK = `
table Rate key lane { lane: Code, usd: Decimal }
case ORDER key no {
  no: Text, usd: Decimal?, note: Text?, sentAs: Text?, wokeAt: Instant?, weight: Int = 0
}
message Placed for ORDER { no: Text, lane: Code, weight: Int }
message Paid for ORDER { no: Text }
role DESK { owner "lead", writes usd, note, sentAs, wokeAt, weight, channels CHAT, tables Rate }
channel CHAT(text: Text)
skill Weigh(weight: Int) -> Int { executor code, handler weigh, attempts 2, backoff 5ms }
workflow SELL(lane: Code, weight: Int) for ORDER owner DESK on failure hold {
  outcome SOLD
  task weighed = Weigh(weight)
  sleep nap = 10ms
  set case.wokeAt = now
  set case.weight = weighed
  set case.usd = Rate(lane)?.usd
  send told = CHAT(text: "pay with \${token(paid)}")
  set case.sentAs = told.id
  wait paid = Paid { after 9d { fail "unpaid" } }
  set case.note = "paid"
  complete SOLD
}
process SALE for ORDER on failure hold {
  begin on Placed as placed { start SELL(lane: placed.lane, weight: placed.weight) }
  rule done on SELL.SOLD { complete }
}`;
const CONFIG = `let calls = 0;
export default { handlers: { weigh({ weight }) {
  if (calls++ === 0) throw new Error("the scales are busy");
  return weight * 2;
} } };`;
const ODD = 'a|b `c` "${d}"';

async function scenarioPasses(env, dir, ...address) {
  const printed = await waybill(["scenario", ...address], { env });
  expect(printed.status, printed.stderr).to.equal(0);
  writeFileSync(join(dir, "recorded.way"), printed.stdout);
  const [tested, formatted] = await Promise.all([
    waybill(["test", dir, "--grep", "as it was recorded"]),
    waybill(["fmt", folderWith({ "recorded.way": printed.stdout }), "--check"]),
  ]);
  expect(tested.stdout, tested.stderr + printed.stdout).to.include("1 passed, 0 failed");
  expect(formatted.status, printed.stdout).to.equal(0);
  return printed;
}

describe("replaying a server's cases", () => {
  let app, env;
  const packWith = (text) => folderWith({ "pack.way": text, "waybill.config.mjs": CONFIG });
  const replay = (text, ...words) => waybill(["replay", packWith(text), ...words], { env });
  const asJson = async (text, ...words) => {
    const { stdout, stderr, status } = await replay(text, "--json", ...words);
    expect(status, stderr).to.equal(0);
    return JSON.parse(stdout);
  };
  async function sell(no, usd) {
    await graphql(
      app,
      `mutation { loadTable(table: "Rate", rows: [{ lane: "L", usd: ${usd} }]) { version } }`,
    );
    await app.publish({ message: "Placed", payload: { no, lane: "L", weight: 3 } });
    const query = 'query ($no: String!) { case(type: "ORDER", key: [$no]) { facts } }';
    await until(async () => (await graphql(app, query, { no })).case.facts.sentAs);
    const { deliveries } = await graphql(app, "{ deliveries { nodes { payload } } }");
    for (const { payload } of deliveries.nodes) {
      const waitToken = payload.text.slice(-32);
      await app.publish({ message: "Paid", id: waitToken, payload: { no }, waitToken });
    }
  }

  before(async () => {
    app = await start({ dir: packWith(PACK), databaseUrl: await freshDatabase(), port: 0 });
    env = { WAYBILL_URL: app.url, WAYBILL_KEY: app.key };
    await sell("first", 10);
    await sell(ODD, 20);
  });
  after(() => app.stop());

  it("finds no difference in tokens, ids, late timers, retries or table versions", async () => {
    const counts = { cases: 2, same: 2, different: 0, incomplete: 0 };
    expect(await asJson(PACK)).to.eql({ ...counts, differences: [] });
  });

  it("tries a table's new rows, and keeps a key as text in Markdown", async () => {
    const file = join(folderWith({ "rates.csv": "\ufeffLane;USD\r\nL;10\r\n" }), "rates.csv");
    const { stdout } = await replay(PACK, "--table", `Rate=${file}`);
    expect(stdout).to.include("Of 2 cases, **1 would be different**");
    expect(stdout).to.include('| `ORDER a\\|b \'c\' "${d}"` | `"20"` | `"10"` |');
  });

  it("names the cases that need a result which was never recorded", async () => {
    const { incomplete, incompleteCases } = await asJson(PACK.replace("Weigh(weight)", "Weigh(4)"));
    expect(incomplete).to.equal(2);
    const why = "SELL.weighed needs a result that was never recorded";
    expect(incompleteCases[0]).to.eql({ type: "ORDER", key: ["first"], why });
  });

  it("gives the diagnostics of a folder that does not compile", async () => {
    const { status, stderr } = await replay(PACK.replace("Weigh(weight)", "Wiegh(4)"));
    expect([status, stderr.includes("Wiegh")]).to.eql([1, true]);
  });

  it("prints a case as a scenario that passes and is formatted", async () => {
    const { stdout } = await scenarioPasses(env, packWith(PACK), "ORDER", ODD);
    expect(stdout).to.include("\n  finish SELL.weighed with 6\n");
    expect(stdout).to.include('\n  expect case.usd == 20\n  expect case.note == "paid"\n');
  });

  it("names an erased case, and goes on with the others", async () => {
    const erase =
      'mutation { erase(type: "ORDER", key: "first", texts: "pay with", reason: "asked") { whole } }';
    await graphql(app, erase);
    const { same, incompleteCases } = await asJson(PACK);
    expect([same, incompleteCases[0].why]).to.eql([1, "some of its history has been erased"]);
  });
});

describe("replaying the ocean pack", () => {
  it("gives the same, and a scenario in which nothing is left out", async () => {
    const dir = `${ROOT}/dsl/ocean`;
    const app = await start({ dir, databaseUrl: await freshDatabase(), port: 0 });
    try {
      const env = { WAYBILL_URL: app.url, WAYBILL_KEY: app.key };
      const request = {
        bookingNo: "B1",
        lane: "SGN-LAX",
        voyageNo: "V7",
        etd: "2030-01-20T00:00:00Z",
      };
      await app.publish({ message: "Requested", payload: request });
      const boxes = [{ number: "CSQU3054383", size: "D20" }];
      await app.publish({ message: "Packed", payload: { bookingNo: "B1", boxes } });
      const { stdout } = await waybill(["replay", dir, "--json"], { env });
      expect(JSON.parse(stdout)).to.include({ cases: 1, same: 1 });
      const copy = folderWith();
      cpSync(dir, copy, { recursive: true, filter: (path) => !path.endsWith(".ts") });
      expect((await scenarioPasses(env, copy, "BOOKING", "B1")).stderr).to.equal("");
      expect(readFileSync(join(copy, "recorded.way"), "utf8")).to.include("publish Packed(");
    } finally {
      await app.stop();
    }
  });
});
