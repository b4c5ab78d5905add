import { expressionsIn, factsIn, tablesReadBy } from "../../ir/references.js";
import { type SharedPart, type SplitExpression, splitSharedParts } from "../../ir/shared-parts.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { asList } from "../../rules/expect.js";
import { keyOf } from "../../rules/membership.js";
import { Meter } from "../../rules/meter.js";
import { pureScope, type Scope } from "../../rules/scope.js";
import { fieldOf } from "../../values/fields.js";
import { loaded } from "../../values/left-out.js";
import { remember } from "../../values/per-type.js";
import type { Fields, Value } from "../../values/value.js";
import type { Path } from "../frames.js";
import type { LinkedRelease } from "../outcome.js";
import { cursorAt, lookUp, type PathCursor } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import type { Id } from "../rows.js";
import { factsAs } from "../transition/conformed-facts.js";
import type { Transition } from "../transition/transition.js";

/*
 * A change to a fact must be shown to every `until` that reads it, and most of them go on waiting.
 * Those are passed over here, hundreds in one piece of the agenda's work. Otherwise each change would
 * take a transition, with its commit and its event, for every 2,000 of them.
 */

/** How much one piece of work may evaluate, and what a path counts for apart from its condition. */
const MOST_STEPS = 4000;
const PATH_STEPS = 20;

interface Condition extends SplitExpression {
  /** The facts that the step's other clauses follow. */
  readonly otherFacts: readonly string[];
}

interface SharedValue {
  readonly value: Value;
  readonly itemsByKey?: ReadonlyMap<Value, readonly Value[]>;
}

type PathTest = (path: Path, meter: Meter) => boolean;

const conditions = new WeakMap<Position, Condition | null>();
const sharedValues = new WeakMap<Fields, Map<SharedPart, SharedValue>>();

/** Tells of a follower whether the `changed` facts leave it as it is. False means only "not known". */
export function unmetConditionTest(t: Transition, changed: readonly string[]): (id: Id) => boolean {
  let steps = 0;
  let last: { path: Path; test: PathTest | undefined } | undefined;
  return (id) => {
    const path = t.state.frame("path", id);
    if (!path?.open || steps >= MOST_STEPS || t.state.indexes.holds.has(path.open.child)) {
      return false;
    }
    if (last?.path.workflowId !== path.workflowId || last.path.at !== path.at) {
      last = { path, test: testAt(cursorAt(t, id), changed) };
    }
    const meter = new Meter(t.limits);
    const isUnmet = last.test?.(path, meter) ?? false;
    steps += PATH_STEPS + meter.steps;
    return isUnmet;
  };
}

/** For all the paths that stand where the cursor does. */
function testAt(cursor: PathCursor, changed: readonly string[]): PathTest | undefined {
  const { t, release, position } = cursor;
  const condition = remember(conditions, position, conditionAt, cursor);
  if (!condition || condition.otherFacts.some((fact) => changed.includes(fact))) return undefined;
  const { linked } = release;
  const facts = factsAs(release, t.state.case);
  const known = remember(sharedValues, facts, () => new Map<SharedPart, SharedValue>(), undefined);
  const scope: Scope = { ...pureScope(t.now, valueOf), fact: (name) => fieldOf(facts, name) };
  let tested: { path: Path; meter: Meter };

  function valueOf(name: string): Value {
    const part = condition!.parts.get(name);
    if (!part) return loaded(lookUp(t, tested.path, name) ?? null);
    const { value, itemsByKey } = remember(known, part, workOut, part);
    if (!itemsByKey) return value;
    return itemsByKey.get(keyOf(linked.evaluate(part.lookUp!.wanted, scope, tested.meter))) ?? [];
  }

  /** Its steps are not counted, so that what a transition does never depends on a cache. */
  function workOut(part: SharedPart): SharedValue {
    const value = linked.evaluate(part.value, scope);
    if (!part.lookUp) return { value };
    return { value, itemsByKey: byKey(value, linked.evaluate(part.lookUp.keys, scope)) };
  }

  return (path, meter) => {
    tested = { path, meter };
    try {
      return linked.evaluate(condition.rest, scope, meter) === false;
    } catch (error) {
      if (error instanceof EvaluationError) return false;
      throw error;
    }
  };
}

/** Null unless the step is an `until` on which nothing but facts and its path's values bear. */
function conditionAt({ release, position: { at } }: PathCursor): Condition | null {
  if (at.node !== "do" || at.action.kind !== "until") return null;
  const { condition } = at.action;
  const moments = at.timers.map((timer) => timer.at);
  const isPure =
    !expressionsIn(condition).some(({ op }) => op === "query") &&
    tablesReadBy(release.program, [condition, moments]).length === 0 &&
    !moments.some(({ calendar }) => calendar && hasTables(release, calendar));
  return isPure ? { ...splitSharedParts(condition), otherFacts: factsIn(moments) } : null;
}

function hasTables({ linked }: LinkedRelease, calendar: string): boolean {
  return (linked.get("calendar", calendar).closedBy ?? []).length > 0;
}

function byKey(items: Value, keys: Value): Map<Value, Value[]> {
  const groups = new Map<Value, Value[]>();
  asList(items).forEach((item, index) => {
    const key = keyOf(asList(keys)[index]!);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  });
  return groups;
}
