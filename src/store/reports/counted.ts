import { versionKey } from "../../ir/release.js";
import type { EventKind } from "../../kernel/events.js";
import type { Time } from "../../kernel/rows.js";
import { readsEverywhere } from "../finding/condition.js";
import { type FactPath, FACTS, jsonAt, typeAt } from "../finding/fact-values.js";
import { allOf, type Bind } from "../reads/select.js";
import { seesRow, WITH_CASE } from "../reads/tables.js";
import { type EventKinds, readsFact, seesEvent, type Viewer } from "../reads/viewer.js";
import { msUntil, pendingEntries } from "./entries.js";

export type CountedSubject =
  "TASKS" | "REVIEWS" | "OVERDUE_TASKS" | "WORKFLOWS" | "OUTCOMES" | "PROCESSES" | "DECISIONS";

/** What a report counts. Each part that is given must match. */
export interface ReportFilter {
  readonly of: CountedSubject;
  /** It ended at `from` or later, and before `to`. */
  readonly from: Time;
  readonly to: Time;
  /** What is still open counts as ending at this time. */
  readonly now: Time;
  readonly name?: string | undefined;
  readonly step?: string | undefined;
  readonly process?: string | undefined;
  readonly outcome?: string | undefined;
  /** Of a decision. */
  readonly version?: number | undefined;
  /** The fact to group by, in each type of case that has it. */
  readonly groupBy?: readonly { readonly type: string; readonly path: FactPath }[] | undefined;
  readonly eventKinds: EventKinds;
}

/** Texts are grouped by their beginnings, which bounds the size of an answer. */
const GROUPED_CHARACTERS = 500;

/** How the kinds of event begin whose entries each subject needs. */
const TOLD_BY: Readonly<Record<CountedSubject, readonly string[]>> = {
  TASKS: ["TASK_"],
  REVIEWS: ["TASK_"],
  OVERDUE_TASKS: ["TASK_"],
  WORKFLOWS: ["WORKFLOW_", "TASK_"],
  OUTCOMES: ["WORKFLOW_"],
  PROCESSES: ["PROCESS_"],
  DECISIONS: ["DECISION_"],
};

/** Entries `r` of one shape. */
interface Source {
  readonly rows: string;
  readonly isSeen: string;
  readonly join?: string;
  readonly overdue?: string;
  readonly outcome?: string;
  readonly version?: string;
}

/**
 * The `with` clause of `counted`: all that the viewer sees and that the filter counts. `fact` is the
 * JSON text of the group, and null for a case in which the viewer does not read the fact.
 */
export function withCounted(viewer: Viewer, filter: ReportFilter, bind: Bind): string {
  const { from, to, name, step, process } = filter;
  const tenant = bind(viewer.tenant);
  const isGiven = (column: string, value: unknown) =>
    value === undefined ? "true" : `${column} = ${bind(value)}`;
  // Being on the nullable side of a join, the group is worked out once a case, not once an entry.
  const withGroup = filter.groupBy
    ? `left join (
        select id, ${groupOf(viewer, filter.groupBy, bind)} as fact from waybill.cases c
        where tenant = ${tenant}
      ) grouped on grouped.id = r.case_id`
    : "";
  const selects = sourcesOf(viewer, filter, bind).map((source) => {
    const { rows, isSeen, join = "", overdue = "r.overdue" } = source;
    const { outcome = "r.outcome", version = "null::integer" } = source;
    const conditions = [
      `r.tenant = ${tenant} and r.ended_at >= ${bind(from)} and r.ended_at < ${bind(to)}`,
      isGiven("r.name", name),
      isGiven("r.step", step),
      isGiven("r.process", process),
      isGiven(outcome, filter.outcome),
      isGiven(version, filter.version),
      isSeen,
    ];
    return `
      select r.case_id, r.ended_at, r.name, r.step, r.ms, ${overdue} as overdue, ${outcome} as outcome,
        ${version} as version, r.release, ${withGroup ? "grouped.fact" : "null::text"} as fact
      from (${rows}) r ${withCase(viewer)} ${withGroup} ${join} where ${allOf(conditions)}`;
  });
  // A workflow that ended in the period may have had an overdue task before it.
  const since = filter.of === "WORKFLOWS" ? 0 : from;
  const isWanted = `e.tenant = ${tenant} and e.at >= ${bind(since)} and e.at < ${bind(to)}
    and e.kind ^@ any(${bind(TOLD_BY[filter.of])}::text[])`;
  return `with pending as materialized (${pendingEntries(isWanted)}),
    counted as not materialized (${selects.join(" union all ")})`;
}

/** Joins an entry `r` to its case `c`. Of that, a role with no scope asks only for the type. */
function withCase({ memberships }: Viewer): string {
  return memberships.some(({ scope }) => scope)
    ? WITH_CASE
    : "cross join lateral (select r.case_type as type) c";
}

/** The two are joined to their cases apart, since only the table has statistics. */
const ENTRY_TABLES = ["waybill.report_entries", "pending"];

function sourcesOf(viewer: Viewer, filter: ReportFilter, bind: Bind): Source[] {
  const entries = (condition: string, rest: Omit<Source, "rows">) =>
    ENTRY_TABLES.map((table) => ({
      rows: `select *, false as live from ${table} where ${condition}`,
      ...rest,
    }));
  const seen = (table: "tasks" | "workflows" | "processes") => ({
    isSeen: seesRow(table, viewer, bind),
  });
  // The tests of events ask of the data and the actor only for kinds that no entry has.
  const seenEvent = (kind: EventKind) => ({
    isSeen: viewer.readsAll
      ? "true"
      : `(select ${seesEvent(viewer, bind, filter.eventKinds)} from (
          select r.version, r.n, r.role, r.workflow_id, r.task_id, '${kind}'::text as kind,
            null::json as data, null::text as actor
        ) e)`,
  });
  switch (filter.of) {
    case "TASKS":
      return entries("subject in ('TASK', 'REVIEW')", seen("tasks"));
    case "REVIEWS":
      return entries("subject = 'REVIEW'", seen("tasks"));
    case "OVERDUE_TASKS":
      return [...entries("overdue", seen("tasks")), openOverdueTasks(viewer, filter.now, bind)];
    case "WORKFLOWS":
      return entries("subject = 'WORKFLOW'", {
        ...seen("workflows"),
        join: `left join (${overdueWorkflows(viewer, filter, bind)}) late
          on (late.case_id, late.workflow_id) = (r.case_id, r.id)`,
        overdue: "late.case_id notnull",
      });
    case "OUTCOMES":
      return [
        ...entries("subject = 'WORKFLOW'", seen("workflows")),
        ...entries("subject = 'HANDOFF'", seenEvent("WORKFLOW_HANDED_OFF")),
      ];
    case "PROCESSES":
      return entries("subject = 'PROCESS'", seen("processes"));
    case "DECISIONS":
      return entries("subject = 'DECISION'", {
        ...seenEvent("DECISION_EVALUATED"),
        join: `left join unnest(r.rows) fired (number) on true
          left join (${decisionVersions(`tenant = ${bind(viewer.tenant)}`)}) known
            on (known.release, known.name) = (r.release, r.name)`,
        outcome: "coalesce(fired.number::text, 'NONE')",
        version: "coalesce(known.version, 1)",
      });
  }
}

/** A query of each decision's version in some releases. One that it lacks is 1. */
export function decisionVersions(condition: string): string {
  const prefix = versionKey("decision", "");
  return `
    select tenant, number as release, substr(key, ${prefix.length + 1}) collate "C" as name,
      value::integer as version
    from waybill.releases, json_each_text(versions) where ${condition} and key ^@ '${prefix}' offset 0`;
}

function openOverdueTasks(viewer: Viewer, now: Time, bind: Bind): Source {
  const time = `${bind(now)}::bigint`;
  return {
    rows: `
      select t.tenant, t.case_id, t.case_type, ${time} as ended_at,
        t.detail ->> 'workflow' as name, t.step,
        ${msUntil(time)} as ms, t.overdue, 'OPEN'::text as outcome, null::integer as release,
        (select process from waybill.processes
         where (tenant, id, case_id) = (t.tenant, t.process_id, t.case_id)) as process
      from (
        select r.* from waybill.tasks r ${WITH_CASE}
        where r.overdue and not starts_with(r.case_type, '$') and ${seesRow("tasks", viewer, bind)}
      ) t`,
    isSeen: "true",
  };
}

/** Those with a task that ended overdue, and that the viewer sees. */
function overdueWorkflows(viewer: Viewer, { name, to }: ReportFilter, bind: Bind): string {
  const condition = allOf([
    `r.tenant = ${bind(viewer.tenant)} and r.overdue and r.ended_at < ${bind(to)}`,
    name === undefined ? "true" : `r.name = ${bind(name)}`,
    seesRow("tasks", viewer, bind),
  ]);
  return ENTRY_TABLES.map(
    (table) =>
      `select r.case_id, r.workflow_id from ${table} r ${withCase(viewer)} where ${condition}`,
  ).join(" union ");
}

function groupOf(viewer: Viewer, facts: NonNullable<ReportFilter["groupBy"]>, bind: Bind): string {
  const branches = facts.map(({ type, path }) => {
    const fact = path[0]!.name;
    const isRead = readsEverywhere(viewer, type, fact) ? "true" : readsFact(viewer, bind, fact);
    const [json, { kind }] = [jsonAt(FACTS, path, bind), typeAt(path)];
    // A `Decimal` that was written while its field was an `Int` is stored as a number.
    const text =
      kind === "Int" || kind === "Bool"
        ? `nullif(${json}::text, 'null')`
        : `to_json(left(${json} #>> '{}', ${GROUPED_CHARACTERS}))::text`;
    return `when c.type = ${bind(type)} and ${isRead} then ${text}`;
  });
  return `case ${branches.join(" ")} end collate "C"`;
}
