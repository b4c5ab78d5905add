import { expect } from "chai";
import { verifyDatabase } from "../../src/store/verify.js";
import { HANDLERS, useInstallation } from "../runtime/installation.js";

const setDetail = (table, path, value) =>
  `update waybill.${table} set detail = jsonb_set(detail::jsonb, '{${path}}', ${value})::json`;

const CORRUPTIONS = [
  ["a case that can move wakes", "update waybill.cases set wake_at = null"],
  [
    "a task has at most one live execution and one accepted result",
    `${setDetail("tasks", "executions", `'[{"state":"SUCCEEDED"},{"state":"SUCCEEDED"}]'`)} where step = 'first'`,
  ],
  [
    "a task has at most one live execution and one accepted result",
    `${setDetail("tasks", "executions,0,state", `'"RUNNING"'`)} where step = 'first'`,
  ],
  [
    "a task that has ended never changes",
    `${setDetail("tasks", "history", `'["FAILED","SUCCEEDED"]'`)} where step = 'first'`,
  ],
  [
    "a task that has ended never changes",
    `update waybill.events set data = '{"state":"FAILED"}' where data ->> 'state' = 'RUNNING'`,
  ],
  [
    "a join is decided once",
    `create table twin as select * from waybill.tasks where step = 'second';
     update twin set id = id + 1000; insert into waybill.tasks select * from twin; drop table twin`,
  ],
  [
    "a message is taken by at most one wait",
    `${setDetail("dispatches", "decisions,0,taskIds", "'[1, 2]'")} where message = 'Run'`,
  ],
  ["an instance that has ended has no open task", "update waybill.workflows set state = 'FAILED'"],
  ["a case's versions have no gap", "delete from waybill.events where version = 2"],
  ["a case's versions have no gap", "update waybill.cases set version = version + 1"],
  ["every change of state has its event", "delete from waybill.events where kind = 'TASK_CHANGED'"],
  ["every change of state has its event", "delete from waybill.events where kind like 'PROCESS%'"],
  [
    "each result that a path cites is stored",
    `update waybill.frames set results = '{"gone":999999999}' where live`,
  ],
  ["every row belongs to a version of its case", "delete from waybill.cases"],
];

describe("verifying a database", () => {
  const site = useInstallation();

  it("finds each kind of corruption", async () => {
    const node = await site.node({ handlers: HANDLERS });
    await node.publish("Run", { id: "done" });
    await node.publish("Await", { id: "waiting", patience: "PT1H" });
    await site.completed();
    await node.engine.stop();

    const client = await site.database.pool.connect();
    // All that it runs stays inside the transaction that holds the corruption.
    const query = async (text, ...rest) =>
      /^\s*(begin|commit|rollback|set transaction)/.test(text?.text ?? text) ||
      client.query(text, ...rest);
    const pool = { query, connect: async () => ({ query, release() {} }) };
    const uncommitted = Object.create(site.database, {
      pool: { value: pool },
      writePool: { value: pool },
    });
    try {
      for (const [invariant, corruption] of CORRUPTIONS) {
        await client.query(`begin; ${corruption}`);
        const found = await verifyDatabase(uncommitted);
        await client.query("rollback");
        expect(
          found.map((violation) => violation.invariant),
          corruption,
        ).to.include(invariant);
      }
    } finally {
      client.release(true);
    }
  });
});
