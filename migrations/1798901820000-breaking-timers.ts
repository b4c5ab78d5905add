import { randomUUID } from "node:crypto";
import type { MigrationInterface, QueryRunner } from "typeorm";

type Time = number;

interface Clause {
  readonly kind: "after" | "remind" | "every";
}

/** The parts of a release's IR that say what a stored time was for. */
interface Definition {
  readonly name: string;
  readonly rules?: readonly { readonly name: string }[];
}

interface OldFrame {
  kind: string;
  at?: string;
  open?: { since: Time; timers: { due: Time | null; period?: number }[] };
  kept?: { until?: Time | null; timedBy?: { step: string; since: Time } };
  posts?: unknown[];
  until?: Time;
}

interface StoredRow<Json> {
  readonly tenant: string;
  readonly case_id: string;
  readonly id: string;
  readonly version: number;
  readonly json: Json;
  /** Of the instance that it belongs to. */
  readonly release: number;
  readonly definition: string;
  readonly state: string;
  readonly kind: string;
}

const ROW = "r.tenant, r.case_id, r.id";

/** Where a row has users' values. One row could hold more of them than this process has room for. */
const VALUE_PATHS = ["values", "items", "ended", "kept,values", "attached"];
const LARGE_BYTES = 64 * 1024;
/** Random, so that no user's text can look like a marker. */
const MARK = randomUUID();

/** SQL: `text`, with each large value of `column` exchanged for a marker, or the other way. */
function exchanged(text: string, column: string, into: "markers" | "values"): string {
  const replaced = VALUE_PATHS.reduce((so, path) => {
    const marker = `'"${MARK}${path}"'`;
    const value = `coalesce((
      select value from (select (${column}::json #> '{${path}}')::text as value offset 0) part
      where octet_length(value) > ${LARGE_BYTES}
    ), ${marker})`;
    return `replace(${so}, ${into === "markers" ? `${value}, ${marker}` : `${marker}, ${value}`})`;
  }, text);
  return `(case when octet_length(${column}::text) > ${LARGE_BYTES} then ${replaced} else ${text} end)::json`;
}

function withMarkers(column: string): string {
  return exchanged(`${column}::text`, column, "markers");
}

const FRAMES = `
  select ${ROW}, ${withMarkers("r.body")} as json, w.release, w.workflow as definition
  from waybill.frames r left join waybill.workflows w
    on (w.tenant, w.case_id, w.id) = (r.tenant, r.case_id, (r.body::json ->> 'workflowId')::bigint)
  where r.live and r.body ~ '"(due|until)"'`;

const TASKS = `
  select ${ROW}, ${withMarkers("r.detail")} as json, r.state, r.kind from waybill.tasks r
  where r.live and r.detail -> 'wakeAt' notnull`;

const REVIEWS = `
  select ${ROW}, ${withMarkers("r.detail")} as json, r.version from waybill.tasks r
  where r.live and r.state = 'WAITING_REVIEW'`;

const PROCESSES = `
  select ${ROW}, r.progress as json, r.release, r.process as definition from waybill.processes r
  where r.live`;

const LEDGERS = `
  update waybill.cases set ledger = (
    select json_object_agg(case key when 'surge' then 'cascade' else key end, value)
    from json_each(ledger)
  ) where ledger -> 'surge' notnull`;

/** Due times were stored in five shapes. Each becomes a list of `timers` that name their purpose. */
export class BreakingTimers1798901820000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const definitionOf = definitionFinder(runner);
    await rewrite<OldFrame>(runner, FRAMES, "frames", "body", async (row) => {
      const { open, kept, until, ...rest } = row.json;
      if (open) {
        const clauses = clausesOf(await definitionOf(row), rest.at!) ?? [];
        return { ...rest, open: { ...open, timers: stepTimers(open, clauses) } };
      }
      if (kept) {
        const { until: due, timedBy, ...others } = kept;
        const timer = { purpose: "keptBranches", due, since: timedBy?.since, name: timedBy?.step };
        return { ...rest, kept: { ...others, timers: timedBy ? [timer] : [] } };
      }
      if (rest.kind !== "album") return row.json;
      const isRouted = rest.posts!.length === 0;
      return {
        ...rest,
        ...(isRouted ? { forgetAt: until } : { timers: [{ purpose: "album", due: until }] }),
      };
    });
    await rewrite<{ wakeAt: Time }>(runner, TASKS, "tasks", "detail", (row) => {
      const { wakeAt: due, ...rest } = row.json;
      const since = row.kind === "SLEEP" ? Math.floor(Number(row.id) / 1000) : undefined;
      return { ...rest, timers: [{ purpose: purposeOf(row), due, since }] };
    });
    // A timer that moves now rewrites its review's row, whose version showed when that was revised.
    await rewrite<{ review: object }>(runner, REVIEWS, "tasks", "detail", ({ json, version }) => ({
      ...json,
      review: { ...json.review, caseVersion: version },
    }));
    type Alarms = Record<string, { at: Time | null; fired: Time[] }>;
    await rewrite<{ alarms: Alarms }>(runner, PROCESSES, "processes", "progress", async (row) => {
      const { alarms, ...rest } = row.json;
      const rules = (await definitionOf(row))?.rules?.map(({ name }) => name) ?? [];
      const timers = Object.entries(alarms)
        .sort(([a], [b]) => rules.indexOf(a) - rules.indexOf(b))
        .map(([name, { at: due, fired }]) => {
          const memory = fired.length > 0 && { hasFired: true, firedFor: fired };
          return { purpose: "atRule", name, due, ...memory };
        });
      return { ...rest, timers };
    });
    await runner.query(LEDGERS);
  }

  down(): Promise<void> {
    throw new Error("Timers cannot be stored as they were before. Restore a backup.");
  }
}

/** A reminder that had fired had no time. */
function stepTimers({ since, timers }: NonNullable<OldFrame["open"]>, clauses: readonly Clause[]) {
  return timers.map(({ due, period }, index) => {
    const timer = { purpose: clauses[index]!.kind, due, since, period };
    if (due === null) return { ...timer, hasFired: true, suspended: true };
    return period !== undefined && due > since + period ? { ...timer, hasFired: true } : timer;
  });
}

function purposeOf({ state, kind }: StoredRow<unknown>): string {
  if (state === "RUNNING") return "attempt";
  if (state === "RETRY_WAIT") return "retry";
  return kind === "SLEEP" ? "sleep" : "humanTimeout";
}

/** A step's name is unique in its workflow. A literal is users' data, which may look like a step. */
function clausesOf(ir: unknown, step: string): readonly Clause[] | undefined {
  if (typeof ir !== "object" || ir === null || "op" in ir) return undefined;
  if ("node" in ir && "timers" in ir && "name" in ir && ir.name === step)
    return ir.timers as Clause[];
  for (const part of Object.values(ir)) {
    const clauses = clausesOf(part, step);
    if (clauses) return clauses;
  }
  return undefined;
}

function definitionFinder(runner: QueryRunner) {
  const programs = new Map<string, readonly Definition[]>();
  return async ({ tenant, release, definition }: StoredRow<unknown>) => {
    const key = JSON.stringify([tenant, release]);
    if (!programs.has(key)) {
      const [{ program }] = await runner.query(
        "select program from waybill.releases where tenant = $1 and number = $2",
        [tenant, release],
      );
      const runs = ({ kind }: { kind: string }) => ["workflow", "router", "process"].includes(kind);
      programs.set(key, program.definitions.filter(runs));
    }
    return programs.get(key)!.find(({ name }) => name === definition);
  };
}

/** Replaces one JSON column of the rows that `select` gives, a few at a time. */
async function rewrite<Json>(
  runner: QueryRunner,
  select: string,
  table: string,
  column: string,
  convert: (row: StoredRow<Json>) => unknown,
): Promise<void> {
  await runner.query(`declare old_rows no scroll cursor for ${select}`);
  for (;;) {
    const rows: StoredRow<Json>[] = await runner.query("fetch 20 from old_rows");
    if (rows.length === 0) break;
    const texts = [];
    for (const row of rows) texts.push(JSON.stringify(await convert(row)));
    await runner.query(
      `update waybill.${table} r set ${column} = ${exchanged("new.text", `r.${column}`, "values")}
       from unnest($1::text[], $2::bigint[], $3::bigint[], $4::text[]) new (tenant, case_id, id, text)
       where (${ROW}) = (new.tenant, new.case_id, new.id)`,
      [rows.map((it) => it.tenant), rows.map((it) => it.case_id), rows.map((it) => it.id), texts],
    );
  }
  await runner.query("close old_rows");
}
