import type { CaseAddress } from "../../kernel/rows.js";
import type { List, RowCondition } from "./lists.js";
import { anyOf } from "./select.js";
import { seenAssignee } from "./tables.js";

/** A filter whose parts may each be left out. */
type Filter<Parts> = { readonly [Name in keyof Parts]?: Parts[Name] | null | undefined };

/** When the rows were made. Neither instant is included. */
interface Period {
  createdAfter: Date;
  createdBefore: Date;
}

/** An id is its row's time in microseconds, raised by one for each row made in the same instant. */
export const ID_LEAD_MS = 2000;

const IS_KEPT =
  "r.live and (r.detail ->> 'keptUntil')::bigint > extract(epoch from statement_timestamp()) * 1000";

const ENDED = ["COMPLETED", "FAILED", "CANCELLED"];

/** The runs of `routers` are listed only by name, or to an operator who looks for what is held. */
export function processList(
  filter: Filter<{
    process: string;
    states: readonly string[];
    releaseNumber: number;
    startedAfter: Date;
    startedBefore: Date;
  }>,
  routers: readonly string[],
): List<"processes"> {
  const { process, states, releaseNumber, startedAfter, startedBefore } = filter;
  const where = equalTo({ "r.release": releaseNumber });
  const ids: [number, number] = [0, Number.MAX_SAFE_INTEGER];
  if (startedAfter) {
    const time = startedAfter.getTime();
    ids[0] = time * 1000;
    // The range drops the earlier rows. Were they to fail here, a scan would pass over them all.
    where.push((bind) => `r.started_at > ${bind(time)} or r.id < ${bind(ids[0])}`);
  }
  if (startedBefore) {
    const time = startedBefore.getTime();
    ids[1] = (time + ID_LEAD_MS) * 1000;
    where.push((bind) => `r.started_at < ${bind(time)}`);
  }
  const among = { state: states, process: only(process) };
  // A release may have all the instances there ever were, and those that are live are few.
  const mayHaveEnded = states?.some((state) => ENDED.includes(state)) ?? true;
  const isNarrow = isGiven(releaseNumber) && mayHaveEnded;
  const showsAll = isGiven(process) || states?.includes("HELD") || routers.length === 0;
  const except = showsAll ? undefined : { facet: "process", values: routers };
  return { table: "processes", among, except, where, ids, isNarrow };
}

export function taskList(
  filter: Filter<
    {
      role: string;
      workflow: string;
      step: string;
      kinds: readonly string[];
      states: readonly string[];
      skill: string;
      held: boolean;
      overdue: boolean;
      assigned: boolean;
      assignee: string;
      caseType: string;
    } & Period
  >,
  cases?: readonly CaseAddress[] | null,
): List<"tasks"> {
  const { role, workflow, step, kinds, states, skill, held, overdue, assignee, caseType } = filter;
  const where = equalTo({
    "r.held": held,
    "r.overdue": overdue,
    "r.assignee": assignee,
    "r.skill": skill,
    "r.detail ->> 'workflow'": workflow,
  });
  if (isGiven(assignee)) where.push((bind, viewer) => `${seenAssignee(viewer, bind)} notnull`);
  if (isGiven(filter.assigned)) {
    // The planner can estimate the column, and not what a viewer sees of it.
    const isAssigned: RowCondition = (bind, viewer) =>
      viewer.memberships.some(({ scope }) => scope)
        ? `(r.assignee notnull and ${seenAssignee(viewer, bind)} notnull)`
        : "(r.assignee notnull)";
    where.push(filter.assigned ? isAssigned : (...given) => `not ${isAssigned(...given)}`);
  }
  if (cases) {
    where.push((bind) =>
      anyOf(
        cases.map((it) => `c.type = ${bind(it.type)} and c.key = ${bind(JSON.stringify(it.key))}`),
      ),
    );
  }
  const among = {
    state: states,
    role: only(role),
    step: only(step),
    kind: kinds,
    case_type: only(caseType),
  };
  const isNarrow = held === true || overdue === true || [assignee, cases].some(isGiven);
  return { table: "tasks", among, where, isNarrow, ids: idsWithin(filter) };
}

export function reviewList(filter: Filter<{ role: string; assignee: string }>): List<"tasks"> {
  const { role, assignee } = filter;
  return {
    ...taskList({ role, assignee, states: ["WAITING_REVIEW"] }),
    oldestFirst: true,
    byPriority: true,
  };
}

export function deliveryList(
  filter: Filter<{ channel: string; states: readonly string[] } & Period>,
): List<"deliveries"> {
  const among = { state: filter.states, channel: only(filter.channel) };
  return { table: "deliveries", among, ids: idsWithin(filter) };
}

/** A post that is not routed yet, or that became messages, has no kind and is left out. */
export function dispatchList(
  filter: Filter<{ kinds: readonly string[]; reasons: readonly string[]; kept: boolean } & Period>,
): List<"dispatches"> {
  const { reasons, kept } = filter;
  const kinds = filter.kinds ?? ["IGNORE", "ASSIGN", "ATTACH"];
  const where: RowCondition[] = [];
  if (reasons)
    where.push((bind) => `r.detail -> 'decisions' -> -1 ->> 'reason' = any(${bind(reasons)})`);
  if (isGiven(kept)) where.push(() => (kept ? IS_KEPT : `(${IS_KEPT}) is not true`));
  const among = { kind: reasons ? kinds.filter((kind) => kind === "IGNORE") : kinds };
  return { table: "dispatches", among, where, ids: idsWithin(filter), isNarrow: kept === true };
}

export function alertList(filter: Filter<{ open: boolean } & Period>): List<"alerts"> {
  return {
    table: "alerts",
    among: {},
    where: equalTo({ "r.live": filter.open }),
    ids: idsWithin(filter),
  };
}

function idsWithin({ createdAfter, createdBefore }: Filter<Period>): [number, number] {
  return [
    createdAfter ? (createdAfter.getTime() + 1) * 1000 : 0,
    createdBefore ? createdBefore.getTime() * 1000 : Number.MAX_SAFE_INTEGER,
  ];
}

function equalTo(columns: Readonly<Record<string, unknown>>): RowCondition[] {
  return Object.entries(columns)
    .filter(([, value]) => isGiven(value))
    .map(
      ([column, value]) =>
        (bind) =>
          `${column} = ${bind(value)}`,
    );
}

function only(value: unknown): unknown[] | undefined {
  return isGiven(value) ? [value] : undefined;
}

function isGiven(value: unknown): boolean {
  return value !== null && value !== undefined;
}
