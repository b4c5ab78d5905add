import type { Expression } from "../../ir/expression.js";
import type { DoNode, Listener } from "../../ir/node.js";
import { calledBy, conjunctsOf, expressionsIn, tablesReadBy } from "../../ir/references.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { canonicalJson } from "../../values/canonical-json.js";
import type { Field } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { keysOf, waitToken, type PathCursor } from "../paths/cursor.js";
import type { Listening, TaskRow } from "../rows.js";
import { tryOrUndo, type CaseScope } from "../transition/scope.js";
import type { Transition } from "../transition/transition.js";
import { reviseTask } from "./task-row.js";

/** A step's wait, if it is one, and then its attachments. */
export function listenersOf({ action, attach }: DoNode): readonly Listener[] {
  return action.kind === "wait" ? [action, ...attach] : attach;
}

/** Makes a task listen for its step's messages, and has it offered those that are kept. */
export function listen(cursor: PathCursor<DoNode>, scope: CaseScope, task: TaskRow): TaskRow {
  const { t, position } = cursor;
  const listeners = listenersOf(position.at);
  if (listeners.length === 0 && !task.detail.listens) return task;
  const listens = listeners.map((listener) => listeningFor(t, scope, listener));
  const isWait = position.at.action.kind === "wait";
  const { salt } = t.state.case.ledger;
  const token =
    task.detail.waitToken ??
    (isWait ? waitToken(salt, cursor, position.id, keysOf(cursor)) : undefined);
  const listening = reviseTask(t, task, { listens, waitToken: token });
  t.state.requireKept();
  if (t.state.indexes.listeners.keptFor(listens) !== undefined) {
    t.agenda.add({ do: "offer", id: task.id });
  }
  return listening;
}

function listeningFor(t: Transition, scope: CaseScope, listener: Listener): Listening {
  const thread = listener.thread && scope.evaluate<string | null>(listener.thread);
  const fixed = fixedFields(scope.release.linked, listener);
  let [fields, key] = ["", "[]"];
  let defaults: Value[] | undefined;
  // An earlier conjunct may guard a value that cannot be evaluated. The wait then has no key.
  tryOrUndo(t, () => {
    key = canonicalJson(fixed.map(({ value }) => scope.evaluate(value)));
    fields = fixed.map(({ field }) => field.name).join(" ");
    const hasDefault = fixed.some(({ field }) => field.default !== undefined);
    if (hasDefault) defaults = fixed.map(({ field }) => field.default ?? null);
  });
  return { message: listener.message, fields, key, defaults, thread };
}

interface FixedField {
  readonly field: Field;
  readonly value: Expression;
}

const known = new WeakMap<Listener, readonly FixedField[]>();

/** The conjuncts of the form `it.field == value`, where the value cannot change while it waits. */
function fixedFields(linked: LinkedProgram, listener: Listener): readonly FixedField[] {
  let fixed = known.get(listener);
  if (!fixed) {
    const { fields } = linked.get("message", listener.message);
    fixed = conjunctsOf(listener.where)
      .flatMap((it) =>
        it.op === "equal"
          ? [sides(fields, it.left, it.right), sides(fields, it.right, it.left)]
          : [],
      )
      .filter((it) => it !== undefined)
      .filter(({ field, value }) => isPlain(field) && isConstant(linked, value));
    known.set(listener, fixed);
  }
  return fixed;
}

function sides(
  fields: readonly Field[],
  left: Expression,
  value: Expression,
): FixedField | undefined {
  const isField = left.op === "field" && left.of.op === "name" && left.of.name === "it";
  return isField ? { field: fields.find(({ name }) => name === left.name)!, value } : undefined;
}

/**
 * Releases may differ in a record's fields, in whether a null stands for the default, and in
 * whether a `Decimal` was an `Int`.
 */
function isPlain({ type, default: fallback = null }: Field): boolean {
  if (type.kind === "optional" && fallback !== null) return false;
  const { kind } = type.kind === "optional" ? type.inner : type;
  return kind !== "list" && kind !== "record" && kind !== "struct" && kind !== "Decimal";
}

function isConstant({ program }: LinkedProgram, expression: Expression): boolean {
  if (tablesReadBy(program, expression).length > 0) return false;
  return !expressionsIn([expression, calledBy(program, expression)]).some(
    (it) =>
      it.op === "fact" || it.op === "now" || (it.op === "name" && (it.name === "it" || it.follows)),
  );
}
