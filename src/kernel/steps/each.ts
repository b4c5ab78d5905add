import { isDeepStrictEqual } from "node:util";
import { sameIr } from "../../ir/hash.js";
import { gainsYields } from "../../ir/migratable.js";
import type { Items } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { loaded } from "../../values/left-out.js";
import { limitName } from "../../values/limits.js";
import { remember } from "../../values/per-type.js";
import type { Value } from "../../values/value.js";
import type { Fan, Path } from "../frames.js";
import { movePath } from "../migrate/frames.js";
import { block, type WorkflowMove } from "../migrate/move.js";
import { aheadOf } from "../migrate/needs.js";
import { carryValue } from "../migrate/values.js";
import { branchesOf, countsOf } from "../paths/branches.js";
import { cursorAt, scopeAt, type PathCursor, type WorkflowRun } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import type { FanKind, FanStep } from "../paths/step-kind.js";
import { countStarted } from "../state/indexes.js";
import { CaseScope, withoutTrace } from "../transition/scope.js";
import { cancelPath, dropFan } from "../workflow/cancel.js";
import { makeUndoDue } from "../workflow/undo.js";
import { FAN_STEP, fanAt, openFan, startBranch } from "./fan-step.js";

/** How many branches start before those already started get to move. */
const BATCH = 250;

type Each = FanStep<"items">;

/** `each`: a branch for each item of a list. Its result is what they yield. */
export const each: FanKind<Each> = {
  ...FAN_STEP,
  open(cursor) {
    const { over } = cursor.position.at;
    if (!over.follow)
      return openFan(cursor, (scope) => ({ items: listItems(cursor, scope, over) }));
    cursor.t.agenda.add({ do: "follow", id: cursor.path.id });
    openFan(cursor, () => ({ items: { values: [], keys: [] } }));
  },
  wake: { ...FAN_STEP.wake, facts: followList },
  width: (fan) => fan.items!.values.length,
  startBranches,
  putsOffJoin({ t }, { id }, { over }) {
    const isUnsettled = over.follow === true && t.agenda.hasWorkBefore("lateJoin");
    if (isUnsettled) t.agenda.add({ do: "lateJoin", id });
    return isUnsettled || t.state.indexes.holds.has(id);
  },
  resultOf({ items }, counted) {
    const byKey = items!.listed && new Map(counted.map((branch) => [keyOf(branch), branch]));
    const branches = byKey ? items!.listed!.flatMap((key) => byKey.get(key) ?? []) : counted;
    return branches.map(({ ended }) => loaded(ended!.yielded)).filter((it) => it !== undefined);
  },
  valuesLeft: () => ({}),
  migrateFan,
};

function listItems(
  { t }: WorkflowRun,
  scope: CaseScope,
  { item, list, key }: Items,
): NonNullable<Fan["items"]> {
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

function startBranches(run: WorkflowRun, fan: Fan, { at, blocks }: Position<Each>): void {
  const counts = countsOf(run, fan);
  const { values, keys } = fan.items!;
  const left = setOf(fan.items!.left);
  const first = countStarted(counts);
  const room = Math.min(values.length - first, (fan.limit ?? Infinity) - counts.running);
  for (let index = first; index < first + Math.min(room, BATCH); index++) {
    const key = keys?.[index] ?? String(index);
    const isRedo = left?.has(key);
    startBranch(run, fan, blocks.get(isRedo ? "redo" : "body")!, {
      index,
      redoId: isRedo ? run.t.newId() : undefined,
      keys: fan.keys.concat(key),
      values: { [at.over.item]: values[index]! },
    });
  }
  if (room > BATCH) run.t.agenda.add({ do: "spread", id: fan.id });
}

const sets = new WeakMap<readonly string[], ReadonlySet<string>>();

/** Made once for each list, since branches may start one by one. */
function setOf(keys: readonly string[] | undefined): ReadonlySet<string> | undefined {
  return keys && remember(sets, keys, (it) => new Set(it), keys);
}

function keyOf(branch: Path): string {
  return branch.keys.at(-1)!;
}

/** With `follow`: cancels the branches whose keys have left the list, and queues the new keys. */
function followList(cursor: PathCursor<Each>): void {
  const { t, path, position } = cursor;
  const fan = fanAt(cursor);
  t.agenda.add({ do: "join", id: fan.id });
  if (!position.at.over.follow) return;
  const list = listItems(cursor, scopeAt(cursor).asOf(path.open!.since), position.at.over);
  const listed = new Map(list.keys!.map((key, index) => [key, list.values[index]!]));
  const started = branchesOf(cursor, fan).map(keyOf);
  const gone = started.filter((key) => !listed.has(key));
  if (gone.length > 0) cancelKeys(cursor, fan, new Set(gone));

  const keys = [...new Set([...started.filter((key) => listed.has(key)), ...listed.keys()])];
  const values = keys.map((key) => listed.get(key)!);
  const left = [...new Set([...(fan.items!.left ?? []), ...gone])];
  t.put("frames", { ...fan, items: { values, keys, listed: list.keys!, left } });
}

/** A branch that has ended may have left reminders, kept branches and undos with the path around it. */
function cancelKeys(cursor: PathCursor<Each>, fan: Fan, gone: ReadonlySet<string>): void {
  const { t, plan } = cursor;
  const why = "its item has left the list";
  for (const frame of [...t.state.children(fan.id), ...t.state.children(fan.parent)]) {
    if (!("keys" in frame) || !gone.has(frame.keys[fan.keys.length]!)) continue;
    const { within } = plan.positions.get(frame.kind === "path" ? frame.at : frame.step)!;
    const isInside =
      within.includes(fan.step) && fan.keys.every((key, at) => frame.keys[at] === key);
    if (frame.parent !== fan.id && !isInside) continue;
    if (frame.kind === "path") cancelPath(cursor, frame, why);
    else if (frame.kind === "fan") dropFan(cursor, frame, why);
    else makeUndoDue(t, frame);
  }
}

function migrateFan(move: WorkflowMove, fan: Fan, old: Position<Each>, position: Position<Each>) {
  const { t } = move;
  const [written, read] = [old.at.over, position.at.over];
  const isResultRead = !fan.kept && aheadOf(move.newPlan, position.next).reads.has(position.id);
  if (isResultRead && countsOf(move, fan).succeeded > 0 && gainsYields(old.at, position.at)) {
    const why =
      "some of its branches ended before it had a `yield`; let it end, then supply its result";
    block(move, "RESULT_MISSING", position.id, why);
  }
  const values = fan.items!.values.map((item) =>
    carryValue(move, read.item, item, [written.itemType], [read.itemType]),
  );
  t.put("frames", { ...fan, items: { ...fan.items, values } });
  if (read.follow && !fan.kept && !keepsKeys(move, fan, values, written, read)) {
    const why = "it would follow its list by other keys than its branches have; let it end first";
    block(move, "KEYS_CHANGED", position.id, why);
  }
  for (const branch of branchesOf(move, fan)) {
    const ended = branch.ended && {
      ...branch.ended,
      yielded: carryYield(move, branch, old.at, position.at),
    };
    // An `each` is matched by its own name, so its item may be called anything.
    movePath(move, { ...branch, ended }, { aliases: { [written.item]: read.item } });
  }
}

/** Otherwise every branch would be cancelled, undone and run again. */
function keepsKeys(
  { t }: WorkflowMove,
  fan: Fan,
  items: readonly Value[],
  written: Items,
  read: Items,
) {
  if (sameIr(written.key ?? null, read.key)) return true;
  const scope = scopeAt(cursorAt(t, fan.parent));
  const keys = withoutTrace(t, () =>
    items.map((it) => scope.bind(read.item, it).evaluate(read.key!)),
  );
  return isDeepStrictEqual(keys, fan.items!.keys);
}

function carryYield(move: WorkflowMove, { ended }: Path, old: Each, node: Each) {
  const [written, read] = [old.type, node.type];
  if (ended?.yielded === undefined || written.kind !== "list" || read.kind !== "list")
    return undefined;
  if (read.item.kind === "never") return undefined;
  // A result that was supplied for the step stands for its whole list, and not for one item.
  const unsupplied = { ...move, command: { ...move.command, results: [] } };
  return carryValue(unsupplied, node.name, ended.yielded, [written.item], [read.item]);
}
