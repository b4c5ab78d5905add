import type { CaseAddress } from "../../kernel/rows.js";
import type { List } from "./lists.js";
import { anyOf, type Sql } from "./select.js";

/** A filter whose parts may each be left out. */
type Filter<Parts> = { readonly [Name in keyof Parts]?: Parts[Name] | null | undefined };

/** An id is its row's time in microseconds, raised by one for each row made in the same instant. */
const ID_LEAD_MS = 2000;

export function processList(
  filter: Filter<{
    process: string;
    states: readonly string[];
    releaseNumber: number;
    startedAfter: Date;
    startedBefore: Date;
  }>,
): List<"processes"> {
  const [from, to] = [filter.startedAfter?.getTime(), filter.startedBefore?.getTime()];
  const where: Sql[] = [];
  if (from !== undefined) {
    where.push((bind) => `r.started_at > ${bind(from)} and r.id >= ${bind(from * 1000)}`);
  }
  if (to !== undefined) {
    where.push((bind) => `r.started_at < ${bind(to)} and r.id < ${bind((to + ID_LEAD_MS) * 1000)}`);
  }
  const { process, states, releaseNumber } = filter;
  const among = { state: states, process: only(process), release: only(releaseNumber) };
  return { table: "processes", among, where };
}

export function taskList(
  filter: Filter<{
    role: string;
    step: string;
    kinds: readonly string[];
    states: readonly string[];
    held: boolean;
    assignee: string;
    caseType: string;
  }>,
  cases?: readonly CaseAddress[] | null,
): List<"tasks"> {
  const { role, step, kinds, states, held, assignee, caseType } = filter;
  const where: Sql[] = [];
  if (typeof caseType === "string") where.push((bind) => `c.type = ${bind(caseType)}`);
  if (cases) {
    where.push((bind) =>
      anyOf(
        cases.map((it) => `c.type = ${bind(it.type)} and c.key = ${bind(JSON.stringify(it.key))}`),
      ),
    );
  }
  const facets = { state: states, role: only(role), step: only(step), kind: kinds };
  return {
    table: "tasks",
    among: { ...facets, held: only(held), assignee: only(assignee) },
    where,
  };
}

export function reviewList(filter: Filter<{ role: string; assignee: string }>): List<"tasks"> {
  const { role, assignee } = filter;
  return { ...taskList({ role, assignee, states: ["WAITING_REVIEW"] }), oldestFirst: true };
}

export function deliveryList(
  filter: Filter<{ channel: string; states: readonly string[] }>,
): List<"deliveries"> {
  return { table: "deliveries", among: { state: filter.states, channel: only(filter.channel) } };
}

/** A post that is not routed yet, or that became messages, has no kind and is left out. */
export function dispatchList(filter: Filter<{ kinds: readonly string[] }>): List<"dispatches"> {
  return { table: "dispatches", among: { kind: filter.kinds ?? ["IGNORE", "ASSIGN", "ATTACH"] } };
}

export function alertList(filter: Filter<{ open: boolean }>): List<"alerts"> {
  return { table: "alerts", among: { live: only(filter.open) } };
}

function only<Item>(value: Item | null | undefined): Item[] | undefined {
  return value === null || value === undefined ? undefined : [value];
}
