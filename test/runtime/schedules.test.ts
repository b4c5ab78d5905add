import { expect } from "chai";
import { prune } from "../../src/runtime/upkeep/prune.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { startApi } from "../api/support/api.js";
import { until } from "../support/until.js";

const pack = (cron, note = "first") => `
  case LOG key name { name: Text }
  message Tick for LOG { name: Text, tick: Instant }
  process LOGGING for LOG { begin on Tick { } }
  schedule S "${cron}" in "UTC" as tick { publish Tick(name: "${note}", tick: tick) }`;
const FIELDS = "name lastTick nextTick lastFiring { tick actor reason error }";
const FIRE = `mutation ($name: String! = "S", $tick: DateTime) {
  fireSchedule(name: $name, reason: "the ERP was down", tick: $tick) { ${FIELDS} }
}`;

describe("schedules in PostgreSQL", () => {
  let nodes;
  const sql = async (text, values?) => (await nodes[0].database.pool.query(text, values)).rows;
  const published = ({ name }) =>
    sql("select payload from waybill.dispatches where tenant = $1 order by id", [name]).then(
      (rows) => rows.map(({ payload }) => payload),
    );

  before(async () => {
    nodes = [await startApi()];
    for (const _ of [1, 2]) nodes.push(await startApi({ databaseUrl: nodes[0].databaseUrl }));
  });
  afterEach(async () => {
    expect(await verifyDatabase(nodes[0].database)).to.eql([]);
    expect(nodes.flatMap(({ logged }) => logged)).to.eql([]);
  });
  after(() => Promise.all(nodes.map((node) => node.stop())));

  it("fire each tick once among three servers, across a deploy and a stop", async () => {
    const home = await nodes[0].tenant(pack("* * * * * *"));
    const [{ nextTick, lastTick }] = await home.admin.get(`{ schedules { ${FIELDS} } }`);
    expect(Date.parse(nextTick ?? lastTick)).to.be.closeTo(Date.now(), 10_000);
    await until(async () => (await published(home)).length > 0);
    await home.deploy(pack("0-59 * * * * *", "second"));
    await nodes.pop().stop();
    await until(async () => (await published(home)).some(({ name }) => name === "second"));
    await home.deploy(pack("0 0 1 1 *"));
    const ticks = (await published(home)).map(({ tick }) => Date.parse(tick)).sort((a, b) => a - b);
    expect(ticks).to.eql(ticks.map((_, n) => ticks[0] + n * 1000));
  });

  it("fire by hand, which is audited and moves no planned tick, and have their history pruned", async () => {
    const home = await nodes[0].tenant(pack("0 0 1 1 *"));
    const [before] = await home.admin.get(`{ schedules { ${FIELDS} } }`);
    const tick = "2020-02-02T02:00:00.001Z";
    const lastFiring = { tick, actor: "root", reason: "the ERP was down", error: null };
    expect(await home.admin.get(FIRE, { tick })).to.eql({ ...before, lastFiring });
    await until(async () => (await published(home)).length > 0);
    expect(await published(home)).to.eql([{ name: "first", tick }]);
    const audit = () =>
      sql(
        "select actor, data::jsonb - 'given' as data from waybill.events where tenant = $1 and kind = 'SCHEDULE_FIRED'",
        [home.name],
      );
    expect(await audit()).to.eql([
      { actor: "root", data: { schedule: "S", tick, reason: "the ERP was down" } },
    ]);
    expect((await home.admin.refusal(FIRE, { name: "s" })).code).to.equal("NOT_FOUND");
    expect(await home.admin.get("{ cases { nodes { type } } }")).to.eql({
      nodes: [{ type: "LOG" }],
    });

    await prune(nodes[0].database, 0);
    expect(await audit()).to.eql([]);
    expect((await nodes[1].as(home.admin.bearer).get(FIRE)).nextTick).to.equal(before.nextTick);
    await until(async () => (await published(home)).length === 2);
  });

  it("are found by `db verify` if they have lost their timer", async () => {
    const home = await nodes[0].tenant(pack("0 0 1 1 *"));
    await sql("delete from waybill.frames where tenant = $1", [home.name]);
    const violations = await verifyDatabase(nodes[0].database);
    expect(violations.map(({ detail }) => detail)).to.eql(["Nothing will fire S"]);
    await home.deploy(pack("0 0 1 1 *", "second"));
  });
});
