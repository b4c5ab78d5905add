import { readFileSync } from "node:fs";
import { wholeFacts } from "../../src/store/facts/fact-sql.js";
import { globalId } from "../../src/store/global-id.js";
import { query } from "../support/postgres.js";
import { violations } from "./prepare.js";
import type { Rig } from "./rig.js";

const CASES = `select id, type, key::json ->> 0 as no, ${wholeFacts("c")} as facts from waybill.cases c`;
const PROCESSES = "select id, case_id, state from waybill.processes where process = 'WORK'";
const DISPATCHES = 'select id, case_id, message_id as "messageId" from waybill.dispatches';
const TASKS = `
  select id, case_id, step, kind, state, input, result, ended_at::float8 as "endedAt", detail
  from waybill.tasks order by id`;
/** A slot is counted under a lock, so the commit that takes one follows that which freed it. */
const SLOT_STATES = `
  select e.task_id as task, e.data ->> 'state' as state
  from waybill.tasks t join waybill.events e
    on (e.tenant, e.case_id, e.task_id) = (t.tenant, t.case_id, t.id)
  where t.skill = 'Scarce' and e.kind = 'TASK_CHANGED'
  order by e.commit_id, e.n`;

function withAttempts({ detail, ...task }) {
  return { ...task, dueAt: detail.dueAt ?? null, executions: detail.executions ?? null };
}

/** What the database and the handlers' journal hold once the run is over. */
export async function readStored({ cluster: { url }, journal }: Rig) {
  const cases = await query(url, CASES);
  const keys = new Map(cases.map(({ id, no }) => [id, no]));
  const read = async (sql, type, complete = (row) => row) =>
    (await query(url, sql)).map(complete).map(({ id, case_id: caseId, ...row }) => ({
      ...row,
      id: globalId(type, Number(caseId), Number(id)),
      no: keys.get(caseId),
      ...(row.kind === "REVIEW" && { reviewId: globalId("Review", Number(caseId), Number(id)) }),
    }));
  return {
    cases,
    processes: await read(PROCESSES, "ProcessInstance"),
    dispatches: await read(DISPATCHES, "Dispatch"),
    tasks: await read(TASKS, "Task", withAttempts),
    slotStates: await query(url, SLOT_STATES),
    violations: await violations(url),
    journal: readJournal(journal),
  };
}

function readJournal(path: string) {
  return (readFileSync(path, "utf8").match(/.+/g) ?? []).map((line) => {
    const [what, taskId, attempt, worker, at] = line.split(" ");
    return { what, taskId, attempt: Number(attempt), worker, at: Number(at) };
  });
}
