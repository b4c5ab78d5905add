import { findShape } from "../../ir/catalog.js";
import type { Program } from "../../ir/definition.js";
import type { CallNode, FlowArgument, Moment } from "../../ir/node.js";
import { namesIn } from "../../ir/references.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { equal } from "../../values/equal.js";
import { fieldOf, isFields, isList } from "../../values/fields.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { cursorAt, lineageOf, scopeAt, type PathCursor } from "../paths/cursor.js";
import { patched } from "../state/patched.js";
import { readsCalendar } from "../transition/clocks.js";
import { withinRoom } from "../transition/full-case.js";
import { tryOrUndo } from "../transition/scope.js";

/** As of the moment at which its call opened. Throws an `EvaluationError` if it has no value. */
export function evaluateArgument(cursor: PathCursor, { name, type, value }: FlowArgument): Value {
  const { t, path, release } = cursor;
  const result = scopeAt(cursor)
    .asOf(path.open?.since ?? t.now)
    .evaluate(value);
  // A test before the call may have shown a fact not to be null, which need not have stayed so.
  if (path.open && lacksValue(release.program, type, result)) {
    throw new EvaluationError(`\`${name}\` is null`);
  }
  return result;
}

/** Whether there is a null in it where its type allows none. */
function lacksValue(program: Program, type: Type, value: Value): boolean {
  if (type.kind === "optional") return value !== null && lacksValue(program, type.inner, value);
  if (type.kind === "list" && isList(value)) {
    return value.some((item) => lacksValue(program, type.item, item));
  }
  if (!isFields(value)) return value === null;
  const shape = type.kind === "record" ? findShape(program, type.name) : undefined;
  return (shape?.fields ?? []).some((it) => lacksValue(program, it.type, fieldOf(value, it.name)));
}

/**
 * Works out again some arguments, by default those that read facts, and says whether any has
 * changed. One that has no value keeps its last.
 */
export function followArguments(
  cursor: PathCursor<CallNode>,
  picks = ({ follows }: FlowArgument) => follows !== undefined,
): boolean {
  const { t, path, position } = cursor;
  const fan = t.state.frame("fan", path.open!.child)!;
  let values = fan.arguments!;
  for (const argument of position.at.over.arguments) {
    if (!picks(argument)) continue;
    const mark = t.mark();
    const last = fieldOf(values, argument.name);
    let value = last;
    tryOrUndo(t, () => (value = evaluateArgument(cursor, argument)));
    // The decisions that it called are audited only if they have changed it.
    if (equal(value, last)) t.rollBack(mark);
    else values = patched(values, { [argument.name]: value });
  }
  if (values === fan.arguments) return false;
  withinRoom(t, () => t.put("frames", { ...fan, arguments: values }));
  return true;
}

/**
 * Steps hear of a changed fact only when all paths are still. A statement that runs before then
 * must not find the new fact beside an argument that was made from the old one.
 */
export function catchUpArguments({ t, plan, path }: PathCursor): void {
  if (plan.calls.size === 0) return;
  for (const { id, at, open } of lineageOf(t, path).reverse()) {
    const follows = plan.calls.has(at) ? open?.follows : undefined;
    const isBehind =
      follows &&
      t.agenda.some("factChanged", (work) => "fact" in work && follows.includes(work.fact));
    if (isBehind) followArguments(cursorAt(t, id));
  }
}

/**
 * Says whether a time that has fallen due reads a calendar, itself or through the arguments of the
 * calls around it. Those arguments are first worked out again, from the outermost call inwards.
 */
export function catchUpCalendars({ t, plan, path, release }: PathCursor, at: Moment): boolean {
  const { linked } = release;
  if (linked.all("calendar").length === 0) return false;
  if (plan.calls.size === 0) return readsCalendar(linked, at);
  const calls = lineageOf(t, path)
    .filter((it) => it.open && plan.calls.has(it.at))
    .map(({ id }) => cursorAt(t, id) as PathCursor<CallNode>);
  const read = namesIn(at.value);
  for (const { name, value } of calls.flatMap(({ position }) => position.at.over.arguments)) {
    if (read.has(name)) for (const outer of namesIn(value)) read.add(outer);
  }

  const reworked = new Set<string>();
  const mayMove = (it: Pick<Moment, "value" | "calendar">) =>
    readsCalendar(linked, it) || [...namesIn(it.value)].some((name) => reworked.has(name));
  for (const call of calls.reverse()) {
    for (const argument of call.position.at.over.arguments) {
      if (read.has(argument.name) && mayMove(argument)) reworked.add(argument.name);
    }
    tryOrUndo(t, () => followArguments(call, ({ name }) => reworked.has(name)));
  }
  return mayMove(at);
}
