import type { Branch, FanNode, Items } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { limitName } from "../../values/limits.js";
import type { Fields, Value } from "../../values/value.js";
import { pathWith } from "../copies.js";
import { hasEnded, type Fan, type Path } from "../frames.js";
import type { CaseScope } from "../scope.js";
import { emptyTally, started, type Tally } from "../state/indexes.js";
import { noteFan } from "./blocks.js";
import { keysOf, scopeAt, startPath, stepOfValue, type Cursor, type Flow } from "./cursor.js";
import type { Place } from "./plan.js";
import { armTimers } from "./timers.js";

/** How many branches start before those already started get to move. */
const BATCH = 250;

export function openFan(cursor: Cursor<FanNode>): void {
  const { t, path, place } = cursor;
  const { join, limit, over, timers } = place.at;
  const scope = scopeAt(cursor);
  const open = { since: t.now, child: t.newId(), timers: armTimers(scope, timers, t.now) };
  const count = (what: string, least: number, value: number) => {
    if (value >= least) return value;
    throw new EvaluationError(`its ${what} is ${value}, and must be at least ${least}`);
  };
  const quorum = typeof join === "object" ? count("quorum", 0, scope.evaluate(join.quorum)) : 1;
  const fan = t.put("frames", {
    kind: "fan",
    id: open.child,
    live: true,
    workflowId: path.workflowId,
    parent: path.id,
    step: place.id,
    keys: keysOf(cursor),
    quorum: join === "all" ? null : quorum,
    limit: limit ? count("limit", 1, scope.evaluate(limit)) : null,
    items: over.kind === "items" ? listItems(cursor, scope, over) : undefined,
  });
  t.put("frames", pathWith(path, { status: "open", open }));
  noteFan(cursor, fan, "RUNNING");
  t.agenda.add({ do: "join", id: fan.id });
}

function listItems({ t }: Flow, scope: CaseScope, { item, list, key }: Items): Fan["items"] {
  const values = scope.evaluate<readonly Value[] | null>(list);
  if (values === null) throw new EvaluationError("its list is null");
  if (values.length > t.limits.eachItems) {
    const limit = `${t.limits.eachItems} (${limitName("eachItems")})`;
    throw new EvaluationError(`it has ${values.length} items, and the limit is ${limit}`);
  }
  if (!key) return { values };
  const keys = new Set<string>();
  for (const value of values) {
    const text = scope.bind(item, value).evaluate<string>(key);
    if (keys.has(text)) throw new EvaluationError(`the key ${JSON.stringify(text)} is repeated`);
    keys.add(text);
  }
  return { values, keys: [...keys] };
}

export function placeOfFan({ plan }: Flow, fan: Fan): Place<FanNode> {
  return plan.steps.get(fan.step) as Place<FanNode>;
}

export function tallyOf({ t }: Flow, fan: Fan): Tally {
  return t.state.indexes.tallies.get(fan.id) ?? emptyTally();
}

export function widthOf(flow: Flow, fan: Fan): number {
  const { over } = placeOfFan(flow, fan).at;
  return over.kind === "branches" ? over.branches.length : fan.items!.values.length;
}

/** In order of starting. */
export function branchesOf({ t }: Flow, fan: Fan): Path[] {
  return t.state.children(fan.id) as Path[];
}

/** Starts the branches that can start now. */
export function startBranches(flow: Flow, fan: Fan): void {
  const { at, blocks } = placeOfFan(flow, fan);
  if (at.over.kind === "branches") return startNamed(flow, fan, at.over.branches);
  const tally = tallyOf(flow, fan);
  const { values, keys } = fan.items!;
  const first = started(tally);
  const room = Math.min(values.length - first, (fan.limit ?? Infinity) - tally.running);
  for (let index = first; index < first + Math.min(room, BATCH); index++) {
    startBranch(flow, fan, blocks.get("body")!, {
      index,
      keys: fan.keys.concat(keys?.[index] ?? String(index)),
      values: { [at.over.item]: values[index]! },
    });
  }
  if (room > BATCH) flow.t.agenda.add({ do: "spread", id: fan.id });
}

function startNamed(flow: Flow, fan: Fan, branches: readonly Branch[]): void {
  const begun = new Map(branchesOf(flow, fan).map((path) => [path.name, path]));
  branches.forEach(({ name, needs }, index) => {
    const needed = needs.map((need) => begun.get(need));
    const failed = needed.find((path) => path?.status === "failed");
    if (begun.has(name) || !(failed || needed.every((path) => path && hasEnded(path)))) return;
    if (!failed && tallyOf(flow, fan).running >= (fan.limit ?? Infinity)) return;
    const values: Fields = Object.assign(
      {},
      ...needed.map((path) => path && resultsOf(flow, path)),
    );
    const first = placeOfFan(flow, fan).blocks.get(`branch ${name}`)!;
    const path = startBranch(flow, fan, first, { index, name, keys: fan.keys, values });
    if (!failed) return;
    const ended = { ...failed.ended, version: flow.t.version };
    flow.t.put("frames", pathWith(path, { status: "failed", values: {}, ended }));
    flow.t.agenda.add({ do: "join", id: fan.id });
  });
}

function startBranch(
  { t }: Flow,
  { id: parent, workflowId }: Fan,
  first: Place,
  { index, name, keys, values }: Pick<Path, "index" | "name" | "keys" | "values">,
): Path {
  return startPath(t, first, { role: "branch", workflowId, parent, index, name, keys, values });
}

/** What a branch of a `parallel` leaves for others. A result that is undone does not outlast it. */
export function resultsOf({ plan }: Flow, path: Path, isUndone = false): Fields {
  const outlasts = ([name]: [string, Value]) => {
    const step = stepOfValue(plan, name)?.at;
    return step && !(isUndone && step.node === "do" && step.undo);
  };
  return Object.fromEntries(Object.entries(path.values).filter(outlasts));
}
