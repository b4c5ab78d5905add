import { join } from "node:path";
import { expect } from "chai";
import { start } from "../../src/app/index.js";
import { format } from "../../src/authoring/format/format.js";
import { runSource } from "../language/play.js";
import { graphql, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { VOYAGES } from "../support/voyages.js";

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
    expect(await replayServer(app)).to.eql({ first: "same", [ODD]: "same" });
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
    const { stdout, stderr, status } = await waybill(["scenario", "ORDER", ODD], { env });
    expect(status, stderr).to.equal(0);
    expect((await runSource(`${PACK}\n${stdout}`)).error).to.equal(null);
    expect(format({ path: "recorded.way", text: stdout }).text).to.equal(stdout);
    expect(stdout).to.include("\n  finish SELL.weighed with 6\n");
    expect(stdout).to.include('\n  expect case.usd == 20\n  expect case.note == "paid"\n');
  });

  it("names an erased case, and goes on with the others", async () => {
    const erase =
      'mutation { erase(type: "ORDER", key: "first", texts: "pay with", reason: "asked") { whole } }';
    await graphql(app, erase);
    const incompleteCases = [
      { type: "ORDER", key: ["first"], why: "some of its history has been erased" },
    ];
    const counts = { cases: 2, same: 1, different: 0, incomplete: 1 };
    expect(await asJson(PACK)).to.eql({ ...counts, differences: [], incompleteCases });
  });
});

describe("replaying cases that got messages in other ways", () => {
  const pack = `${VOYAGES.replace("writes log }", "writes log, alerts to MAIL }").replace(
    "  complete WEIGHED",
    '  alert "weighed"  complete WEIGHED',
  )}
    channel MAIL(text: Text)
    message Audited for BOOKING { no: Code }
    process AUDIT for BOOKING on failure hold {
      begin on Audited { publish Noted(no: case.no, n: 9) }
      rule close on Closed { complete }
    }`;
  let app, dir;
  const publish = (message, payload) => app.publish({ message, payload });
  const logOf = async (no) =>
    (await graphql(app, `{ case(type: "BOOKING", key: "${no}") { facts } }`)).case.facts.log;
  async function redirect(message, payload, key) {
    const send = "mutation ($input: PublishInput!) { publish(input: $input) { dispatch { id } } }";
    const { id } = (await graphql(app, send, { input: { message, payload } })).publish.dispatch;
    await graphql(
      app,
      `mutation { redirectMessage(id: "${id}", key: "${key}", reason: "r") { id } }`,
    );
  }

  before(async () => {
    dir = folderWith({ "pack.way": pack });
    app = await start({ dir, databaseUrl: await freshDatabase(), port: 0 });
    await publish("GatedIn", { container: "X", n: 1 });
    await publish("Booked", { no: "A", voyage: "V", boxes: ["X"] });
    await publish("Booked", { no: "B", voyage: "V", boxes: ["Y"] });
    await publish("Moved", { voyage: "V", n: 2 });
    await until(async () => (await logOf("A")).length === 2 && (await logOf("B")).length === 1);
    await redirect("GatedIn", { container: "Z", n: 3 }, "B");
    await redirect("Noted", { no: "C", n: 4 }, "A");
    await publish("Booked", { no: "C" });
    await publish("Relayed", { no: "A", container: "X", n: 5 });
    await publish("Relayed", { no: "A", container: "Y", n: 6 });
    await publish("Weighed", { container: "Y" });
    await graphql(app, 'mutation { addComment(type: "BOOKING", key: "A", text: "hello") { id } }');
    await publish("Audited", { no: "C" });
    await until(async () => (await Promise.all(["A", "B", "C"].map(logOf))).flat().length === 8);
  });
  after(() => app.stop());

  it("is the same: kept by an index, to every case, redirected, to itself, with comments and alerts", async () => {
    expect(await Promise.all(["A", "B", "C"].map(logOf))).to.eql([[1, 2, 4, 5], [2, 3, 6], [9]]);
    expect(await replayServer(app)).to.eql({ A: "same", B: "same", C: "same" });
  });

  it("takes only the cases of `--process` and `--since`, and follows a case's own messages", async () => {
    const env = { WAYBILL_URL: app.url, WAYBILL_KEY: app.key };
    const changed = folderWith({ "pack.way": pack.replace("n: 9", "n: 8") });
    const [audited, recent] = await Promise.all([
      waybill(["replay", changed, "--process", "AUDIT", "--since", "1h", "--json"], { env }),
      waybill(["replay", dir, "--since", "1ms"], { env }),
    ]);
    const { cases, differences } = JSON.parse(audited.stdout);
    const difference = { type: "BOOKING", key: ["C"], what: "case.log", before: [9], after: [8] };
    expect([cases, differences]).to.eql([1, [difference]]);
    expect(recent.stdout).to.include("There are no recorded cases");
  });
});
