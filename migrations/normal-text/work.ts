import type { Declared } from "./declared.js";
import type { Releases } from "./releases.js";
import { type Json, record, withoutNull } from "./spelling.js";
import { mayChange, type CaseRow, type Tenant } from "./tenant.js";

type Values = Record<string, Json>;

interface Case extends CaseRow {
  type: string;
  facts: Json;
  ledger: {
    backlog?: { workflow?: string; outcome?: string; value?: Json; ended?: { input: Json } }[];
  };
}

export async function respellFacts(tenant: Tenant, { all }: Releases): Promise<void> {
  const cases = tenant.scan<Case>(
    `select id, id as case_id, type, facts, ledger from waybill.cases
     where tenant = $1 and ${mayChange("facts", "ledger")}`,
  );
  for await (const row of cases) {
    const ledger = structuredClone(row.ledger);
    for (const work of ledger.backlog ?? []) {
      work.value &&= all.respell(work.value, all.outputOf(work.workflow, work.outcome));
      work.ended &&= {
        ...work.ended,
        input: all.respell(work.ended.input, all.inputOf("workflow", work.workflow)),
      };
    }
    await tenant.update("cases", row, { facts: all.respell(row.facts, record(row.type)), ledger });
  }
}

/** The values that live workflows, tasks and frames hold. */
export async function respellWork(tenant: Tenant, releases: Releases): Promise<void> {
  await respellWorkflows(tenant, releases);
  await respellTasks(tenant, releases);
  await respellFrames(tenant, releases);
}

interface Workflow extends CaseRow {
  release: number;
  workflow: string;
  outcome: string | null;
  output: Json;
  progress: { input: Json; routing?: { thread: string } };
}

async function respellWorkflows(tenant: Tenant, releases: Releases): Promise<void> {
  const workflows = tenant.scan<Workflow>(
    `select * from waybill.workflows
     where tenant = $1 and live and ${mayChange("output", "progress")}`,
  );
  for await (const row of workflows) {
    const types = releases.of(row.release);
    const progress = structuredClone(row.progress);
    progress.input = types.respell(progress.input, types.inputOf("workflow", row.workflow));
    if (progress.routing) progress.routing.thread = types.respell(progress.routing.thread);
    const output = types.respell(row.output, types.outputOf(row.workflow, row.outcome));
    await tenant.update("workflows", row, { output, progress });
  }
}

interface Task extends CaseRow {
  release: number;
  step: string;
  kind: string;
  skill: string | null;
  input: Json;
  detail: {
    workflow: string;
    skillInput?: Json;
    attached?: { message: string; payload: Json }[];
    listens?: { message: string; fields: string; key: string; defaults?: Json[]; thread?: Json }[];
  };
}

async function respellTasks(tenant: Tenant, releases: Releases): Promise<void> {
  const tasks = tenant.scan<Task>(
    `select * from waybill.tasks
     where tenant = $1 and live and ${mayChange("input", "detail")}`,
  );
  for await (const row of tasks) {
    const types = releases.of(row.release);
    const parameters = types.inputOf("skill", row.skill);
    const detail = structuredClone(row.detail);
    detail.skillInput &&= types.respell(detail.skillInput, parameters);
    for (const it of detail.attached ?? [])
      it.payload = types.respell(it.payload, record(it.message));
    for (const it of detail.listens ?? []) {
      const fields = it.fields.split(" ").map((name) => types.fieldOf(record(it.message), name));
      const respell = (values: Json[]) =>
        values.map((value, at) => types.respell(value, fields[at]?.type));
      it.key = JSON.stringify(respell(JSON.parse(it.key) as Json[]));
      it.defaults &&= respell(it.defaults);
      it.thread &&= types.respell(it.thread);
    }
    const type = row.kind === "REVIEW" ? types.typesOf(detail.workflow, row.step)[0] : parameters;
    await tenant.update("tasks", row, { input: types.respell(row.input, type), detail });
  }
}

interface Frame extends CaseRow {
  /** These are its workflow's, or for a hold its process's. */
  release: number | null;
  workflow: string | null;
  process: string | null;
  /** The step of the fan that it is a branch of. */
  fan: string | null;
  /** By name, where the task is that holds a long result, and those results that may change. */
  results: Record<string, number> | null | undefined;
  cited: Values | null;
  body: {
    kind: string;
    step?: string;
    values?: Values;
    ended?: { yielded?: Json };
    items?: { values: Json[] };
    kept?: { values?: Values };
    cause?: { rule?: string; value?: Json; workflow?: string; input?: Json };
    message?: string;
    payload?: Json;
    thread?: string;
    key?: string;
  };
}

const FRAMES = `
  select f.case_id, f.id, body, f.results::json, cited, w.workflow, p.process,
    coalesce(w.release, p.release) as release, (
      select fan.body::json ->> 'step' from waybill.frames fan
      where (fan.tenant, fan.id, fan.case_id) = (f.tenant, (f.body ->> 'parent')::bigint, f.case_id)
        and f.body -> 'ended' notnull
    ) as fan
  from (
    select tenant, case_id, id, body::json, results from waybill.frames where tenant = $1 and live
  ) f
  cross join lateral (
    select json_object_agg(key, t.result) as cited from json_each_text(f.results::json)
    join waybill.tasks t on (t.tenant, t.id, t.case_id) = (f.tenant, f.id + value::bigint, f.case_id)
    where ${mayChange("t.result")}
  ) long
  left join waybill.workflows w
    on (w.tenant, w.id, w.case_id) = (f.tenant, (body ->> 'workflowId')::bigint, f.case_id)
  left join waybill.processes p
    on (p.tenant, p.id, p.case_id) = (f.tenant, (body ->> 'processId')::bigint, f.case_id)
  where cited notnull or ${mayChange("body")}`;

async function respellFrames(tenant: Tenant, releases: Releases): Promise<void> {
  for await (const row of tenant.scan<Frame>(FRAMES)) {
    const types = releases.of(row.release);
    const body = respellBody(row, types);
    // A task that has ended never changes, so the path takes a copy of a result that must.
    const copied = Object.entries(types.respellNamed(row.workflow, row.cited ?? {})!).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(row.cited![name]),
    );
    if (copied.length === 0) {
      await tenant.update("frames", row, { body });
      continue;
    }
    body.values = { ...body.values, ...Object.fromEntries(copied) };
    const left = Object.entries(row.results!).filter(
      ([name]) => !Object.hasOwn(body.values!, name),
    );
    const results = left.length > 0 ? Object.fromEntries(left) : undefined;
    await tenant.update("frames", row, { body, results });
  }
}

function respellBody({ workflow, process, fan, ...row }: Frame, types: Declared): Frame["body"] {
  const body = structuredClone(row.body);
  const { ended, items, kept, cause } = body;
  body.values &&= types.respellNamed(workflow, body.values);
  body.payload &&= types.respell(body.payload, record(body.message));
  body.thread &&= types.respell(body.thread);
  body.key &&= types.respell(body.key);
  if (kept) kept.values = types.respellNamed(workflow, kept.values);
  if (ended) {
    const [yields] = types.typesOf(workflow, fan ?? "");
    ended.yielded &&= types.respell(ended.yielded, withoutNull(yields)?.item);
  }
  if (items) {
    const [item] = types.typesOf(workflow, `${body.step}.item`);
    items.values = items.values.map((value) => types.respell(value, item));
  }
  if (cause) {
    const rule = types.find("process", process)?.rules?.find(({ name }) => name === cause.rule);
    cause.value &&= types.respell(cause.value, types.occasionOf(rule?.trigger));
    cause.input &&= types.respell(cause.input, types.inputOf("workflow", cause.workflow));
  }
  return body;
}

/**
 * A condition may hold now, and a kept message may match its wait, so each changed case looks at
 * them again. Its new stamp tells whoever has it in a cache.
 */
export async function wakeChangedCases(tenant: Tenant): Promise<void> {
  await tenant.query(
    `with work as (
       select case_id, jsonb_agg(jsonb_build_object('do', what, 'id', id) order by id) as backlog
       from (
         select case_id, id, 'rules' as what from waybill.processes
         where tenant = $1 and live and case_id = any($2)
         union all
         select case_id, id, 'offer' from waybill.tasks
         where tenant = $1 and live and case_id = any($2) and detail -> 'listens' notnull
       ) live
       group by case_id
     )
     update waybill.cases c set
       stamp = 1 + floor(random() * 2 ^ 52),
       wake_at = case when backlog isnull then wake_at else (ledger ->> 'at')::bigint end,
       ledger = case when backlog isnull then ledger else jsonb_set(
         ledger::jsonb, '{backlog}', coalesce(ledger::jsonb -> 'backlog', '[]') || backlog
       )::json end
     from unnest($2::bigint[]) changed (case_id) left join work using (case_id)
     where c.tenant = $1 and c.id = changed.case_id`,
    [...tenant.changedCases],
  );
}
