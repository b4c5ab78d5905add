import { expect } from "chai";
import { ReportRunner } from "../../../src/runtime/reports/report-runner.js";
import { Database } from "../../../src/store/database.js";
import { catchUpEntries } from "../../../src/store/reports/write-entries.js";
import { deleteCases } from "../../../src/store/upkeep/delete-cases.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { freshDatabase, query } from "../../support/postgres.js";
import { until } from "../../support/until.js";
import { startApi } from "../support/api.js";
import {
  CASES_BEHIND,
  CONFIG,
  DURATIONS,
  figuresOf,
  PACK,
  REPORT,
  TASKS_FROM_EVENTS,
} from "./pack.js";

const PAST = "2020-01-01T00:00:00Z";
const DECIDE = `mutation ($id: ID!, $decision: ReviewDecision!, $version: Int!, $correction: JSON) {
  decideReview(input: { id: $id, decision: $decision, expectedVersion: $version, correction: $correction }) { id }
}`;

describe("reports", () => {
  let api, home, admin, acme, rival, desk;
  const sql = async (text, values?) => (await api.database.pool.query(text, values)).rows;
  const counts = async (caller, args, ...columns) =>
    (await caller.get(REPORT, args)).map((row) => [...columns.map((it) => row[it]), row.count]);

  async function decide(no, decision) {
    const { id, version } = await until(async () => {
      const { nodes } = await admin.get(`{ reviews { nodes { id version task {
        workflowInstance { processInstance { case { key } } } } } } }`);
      return nodes.find(({ task }) => task.workflowInstance.processInstance.case.key[0] === no);
    });
    await admin.get(DECIDE, {
      id,
      version,
      decision,
      correction: decision === "CORRECT" ? 7 : null,
    });
  }

  async function writeEntries() {
    await sql("update waybill.report_head set rests_until = now()");
    await until(async () => {
      await catchUpEntries(api.database.pool);
      const behind = await sql(`select from waybill.commits c, waybill.report_head r
        where c.position isnull or c.position > r.position`);
      return behind.length === 0;
    });
  }

  before(async () => {
    api = await startApi({ config: CONFIG, limits: { reportRows: 8 } });
    home = await api.tenant(PACK);
    admin = home.admin;
    acme = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    rival = await home.caller({ roles: ["SHIPPER"], party: "rival" });
    desk = await home.caller({ roles: ["DESK"] });
    for (const booking of [
      { no: "B1", customer: "acme", margin: "thin", route: { port: "Hải Phòng" } },
      { no: "B2", customer: "acme", kilos: 50, deadline: PAST },
      { no: "B3", customer: "rival", kilos: 500 },
      { no: "B4", customer: "rival", deadline: PAST },
      { no: "B5", customer: "acme", kilos: -1 },
    ]) {
      await admin.publish("Booked", booking);
    }
    await decide("B1", "APPROVE");
    await decide("B2", "CORRECT");
    await decide("B3", "APPROVE");
    for (const no of ["B1", "B2", "B3"]) await admin.publish("Confirmed", { no });
    // What rival did on B3 is not acme's, and neither of them has both the case and that time.
    await admin.publish("Booked", { no: "B6", customer: "rival", deadline: PAST });
    await admin.publish("Confirmed", { no: "B6" });
    await admin.publish("Transferred", { no: "B6", customer: "acme" });
    // A held task has a second event when its instance ends.
    await until(async () => (await admin.get("{ tasks(held: true) { totalCount } }")).totalCount);
    await admin.publish("Withdrawn", { no: "B5" });
    await until(async () => (await admin.get("{ reviews { totalCount } }")).totalCount === 2);
    const other = await api.tenant(PACK);
    await other.admin.publish("Booked", { no: "B1", customer: "acme" });
    await other.admin.publish("Withdrawn", { no: "B1" });
  });
  after(() => api.stop());

  for (const state of ["not written yet", "written"]) {
    describe(`with their entries ${state}`, () => {
      let holder;
      before(async () => {
        if (state === "written") return writeEntries();
        await sql(
          "begin; update waybill.report_head set position = 0, rests_until = now() + '1h'; truncate waybill.report_entries; commit",
        );
        holder = await api.database.pool.connect();
        await holder.query("begin; select from waybill.report_head for update");
      });
      after(() => holder?.release(true));

      it("give the durations that the events give", async () => {
        const tasks = await sql(TASKS_FROM_EVENTS, [home.name]);
        for (const name of ["CHECK.weigh", "CHECK.checked", "CONFIRM.confirmation"]) {
          const [workflow, step] = name.split(".");
          const { meanMs, ...exact } = figuresOf(tasks.filter((it) => it.step === step));
          const [row, ...more] = await admin.get(DURATIONS, { workflow, step });
          expect([row, more], name).to.deep.equal([{ ...row, ...exact, group: null }, []]);
          expect(row.meanMs).to.be.closeTo(meanMs, 1e-6);
        }
        const instances = await sql(
          `select (max(at) - min(at))::float8 as ms, workflow_id from waybill.events
           where tenant = $1 and kind ^@ 'WORKFLOW_' and data ->> 'workflow' = 'CONFIRM'
           group by case_id, workflow_id having bool_or(kind ~ 'COMPLETED|CANCELLED')`,
          [home.name],
        );
        const [whole] = await admin.get(DURATIONS, { workflow: "CONFIRM" });
        expect(whole).to.include({ ...figuresOf(instances), overdue: 2, meanMs: whole.meanMs });
        expect(await admin.get(DURATIONS, { workflow: "CONFIRM", to: PAST })).to.eql([]);
      });

      it("count overdue work, outcomes, reviews and the rows of decisions", async () => {
        const by = ["OUTCOME"];
        expect(
          await counts(admin, { of: "OVERDUE_TASKS", by, groupBy: "customer" }, "outcome", "group"),
        ).to.eql([
          ["CORRECT", "acme", 1],
          ["OPEN", "rival", 2],
          ["OPEN", "acme", 1],
          ["SUCCEEDED", "acme", 2],
        ]);
        expect(await counts(admin, { of: "OUTCOMES", name: "CHECK", by }, "outcome")).to.eql([
          ["CANCELLED", 1],
          ["DONE", 3],
          ["WEIGHED", 5],
        ]);
        expect(await counts(admin, { of: "REVIEWS", by }, "outcome")).to.eql([
          ["APPROVE", 2],
          ["CORRECT", 1],
        ]);
        expect(await counts(admin, { of: "DECISIONS", name: "Band", by }, "outcome")).to.eql([
          ["1", 3],
          ["2", 1],
          ["3", 1],
        ]);
        const periods = [PAST, "2021-01-01T00:00:00.000Z", "2200-01-01T00:00:00Z"];
        expect(await counts(admin, { of: "PROCESSES", by, periods }, "period", "outcome")).to.eql([
          [periods[1], "CANCELLED", 1],
          [periods[1], "COMPLETED", 3],
        ]);
      });

      it("group by a fact or a field, and list the cases behind a group", async () => {
        const of = "REVIEWS";
        expect(await counts(admin, { of, groupBy: "kilos" }, "group")).to.have.deep.members([
          [1, 1],
          [50, 1],
          [500, 1],
        ]);
        const groupBy = "route.port";
        expect(await counts(admin, { of, groupBy }, "group")).to.eql([
          [null, 2],
          ["Hải Phòng", 1],
        ]);
        const keys = async (args) =>
          (await admin.get(CASES_BEHIND, { of, ...args })).nodes.flatMap(({ key }) => key);
        expect(await keys({ groupBy, group: "Hải Phòng" })).to.eql(["B1"]);
        expect(await keys({ groupBy, group: null })).to.eql(["B3", "B2"]);
        expect(await keys({ groupBy: "kilos", group: 50 })).to.eql(["B2"]);
        const { totalCount, pageInfo } = await admin.get(CASES_BEHIND, { of, first: 2 });
        expect([totalCount, pageInfo.hasNextPage]).to.eql([3, true]);
        expect(await keys({ after: pageInfo.endCursor })).to.eql(["B1"]);
      });

      it("give a partner only their own work, in their own time", async () => {
        const by = ["NAME"];
        expect(await counts(acme, { of: "TASKS", by }, "name")).to.eql([["CONFIRM", 3]]);
        expect(await counts(rival, { of: "TASKS", by }, "name")).to.eql([["CONFIRM", 1]]);
        expect(await counts(acme, { of: "DECISIONS", by }, "name")).to.eql([["Cartons", 2]]);
        expect(await counts(desk, { of: "DECISIONS", by }, "name")).to.eql([["Band", 5]]);
        expect(await counts(acme, { of: "REVIEWS" })).to.eql([]);
        expect(await counts(acme, { of: "OVERDUE_TASKS" })).to.eql([[1]]);
        expect(await counts(rival, { of: "OVERDUE_TASKS" })).to.eql([[1]]);
        expect(await counts(acme, { of: "OUTCOMES", name: "CONFIRM" })).to.eql([[3]]);
        // They see the instances of DESK's workflow, but not that a task of it was overdue.
        expect(await counts(acme, { of: "WORKFLOWS", by }, "name", "overdue")).to.eql([
          ["CHECK", 0, 3],
          ["CONFIRM", 1, 3],
        ]);
        const { nodes } = await acme.get(CASES_BEHIND, { of: "TASKS" });
        expect(nodes.flatMap(({ key }) => key)).to.eql(["B5", "B2", "B1"]);
      });
    });
  }

  it("answer for a fact that the caller may not read as for one that does not exist", async () => {
    const refusal = async (groupBy) =>
      JSON.stringify(await acme.refusal(DURATIONS, { workflow: "CONFIRM", groupBy })).replaceAll(
        groupBy,
        "",
      );
    expect(await refusal("margin")).to.equal(await refusal("nargim"));
    const names = await acme.get("{ reportNames { name } }");
    expect(names.map(({ name }) => name)).to.have.members([
      "CHECK",
      "CONFIRM",
      "SHIPPING",
      "Cartons",
    ]);
  });

  it("refuse bad input, and say why", async () => {
    const refusals = [
      [DURATIONS, { workflow: "CHEK" }, 'no workflow "CHEK"'],
      [DURATIONS, { workflow: "CONFIRM", step: "weigh" }, 'no step "weigh"'],
      [DURATIONS, { workflow: "CHECK", groupBy: "custmer" }, "did you mean"],
      [DURATIONS, { workflow: "CHECK", groupBy: "tags" }, "is a list"],
      [DURATIONS, { workflow: "CHECK", from: "2030-01-01T00:00:00Z", to: PAST }, "before `from`"],
      [REPORT, { of: "TASKS", periods: [PAST, PAST] }, "after the one before"],
      [REPORT, { of: "TASKS", by: ["STEP"], groupBy: "no" }, "WAYBILL_LIMIT_REPORT_ROWS"],
      [CASES_BEHIND, { of: "TASKS", groupBy: "no", group: [] }, "report's row"],
    ];
    for (const [operation, args, message] of refusals) {
      expect((await admin.refusal(operation, args)).message).to.include(message);
    }
  });

  describe("after later changes", () => {
    it("count a decision's rows under the version that was evaluated", async () => {
      await home.deploy(PACK.replace("when < 10 then 1", "when < 0 then 0\n when < 10 then 1"));
      await admin.publish("Booked", { no: "B7", customer: "new" });
      await admin.publish("Confirmed", { no: "B7" });
      const { processInstances } = await admin.get(
        '{ case(type: "BOOKING", key: "B6") { processInstances { id version } } }',
      );
      const [{ id, version }] = processInstances;
      await admin.get(
        `mutation { migrate(input: { instances: [{ id: "${id}", expectedVersion: ${version} }], toRelease: 2, reason: "r" }) { state } }`,
      );
      await sql(
        "begin; update waybill.report_head set position = 0; truncate waybill.report_entries; commit",
      );
      const args = { of: "DECISIONS", name: "Cartons", by: ["OUTCOME"] };
      expect(await counts(admin, args, "version", "outcome")).to.eql([
        [2, "2", 1],
        [1, "1", 2],
        [1, "2", 2],
      ]);
    });

    it("are in the SQL views too", async () => {
      const log = await sql(
        `select activity, actor from waybill_reports.event_log
       where tenant = $1 and case_key = 'B2' order by sequence`,
        [home.name],
      );
      expect(log.map(({ activity }) => activity)).to.eql([
        "Booked",
        "CHECK.weigh",
        "CHECK.WEIGHED",
        "CHECK.checked",
        "CHECK.DONE",
        "Confirmed",
        "CONFIRM.confirmation",
        "CONFIRM.DONE",
        "SHIPPING.COMPLETED",
      ]);
      expect(log[3].actor).to.equal("root");
      const [{ count, maxMs }] = await admin.get(DURATIONS, { workflow: "CHECK", step: "weigh" });
      const [viewed] = await sql(
        `select count(*), max(duration_ms),
         (select count(*) from waybill_reports.event_log where tenant = $1 and activity = 'CHECK.weigh') as logged,
         (select count(*) from waybill_reports.decisions where tenant = $1 and version = 2) as newer
       from waybill_reports.tasks where tenant = $1 and step = 'weigh' and ended_at notnull`,
        [home.name],
      );
      expect(viewed).to.eql({ count, max: maxMs, logged: count, newer: 1 });
    });

    it("keep nothing of an erased text, or of a pruned case", async () => {
      await writeEntries();
      await admin.get(
        'mutation { erase(type: "BOOKING", key: "B1", texts: "thin", reason: "asked") { __typename } }',
      );
      const groups = await counts(admin, { of: "REVIEWS", groupBy: "margin" }, "group");
      expect(JSON.stringify(groups)).not.to.include("thin");
      const cases = await sql(`select id, stamp, type, key::json from waybill.cases
      where tenant = '${home.name}' and key = '["B2"]'`);
      const entries = () =>
        sql("select from waybill.report_entries where case_id = $1", [cases[0].id]);
      expect(await entries()).not.to.eql([]);
      await deleteCases(
        api.database.pool,
        home.name,
        cases.map((it) => ({ ...it, address: it, tenant: home.name })),
      );
      expect(await entries()).to.eql([]);
      expect(await counts(admin, { of: "REVIEWS" })).to.eql([[2]]);
    });

    it("read from WAYBILL_REPORT_URL, and say when that is the wrong database", async () => {
      const reportUrl = await freshDatabase();
      const database = await Database.open({ databaseUrl: api.databaseUrl, reportUrl });
      try {
        const runner = new ReportRunner(database, DEFAULT_LIMITS);
        const run = runner.paced(
          async (client, _, text: string) => (await client.query(text)).rows,
        );
        const name = "select current_database()";
        expect(await run({ tenant: "a" }, name)).to.eql(await query(reportUrl, name));
        const refusal = await run({ tenant: "a" }, "table waybill.report_head").catch((it) => it);
        expect(refusal.message).to.include("WAYBILL_REPORT_URL");
      } finally {
        await database.close();
      }
    });

    it("give way while the write path is busy, and only then", async () => {
      const runner = new ReportRunner(api.database, { ...DEFAULT_LIMITS, reportSeconds: 1 });
      const run = runner.paced((client, _, seconds: number) =>
        client.query(`select pg_sleep(${seconds})`),
      );
      await run({ tenant: "a" }, 0.35);
      await sql(`insert into waybill.events (commit_id, n, tenant, kind, at, data)
      select 1e9, n, 'busy', 'CASE_ADVANCED', extract(epoch from now() + '1 min') * 1000, '{}'
      from generate_series(0, 1000) n`);
      await run({ tenant: "a" }, 0.35);
      expect((await run({ tenant: "a" }, 0).catch((it) => it)).message).to.include("giving way");
    });
  });
});
