import type { Expression } from "../../ir/expression.js";
import type { DoNode, Listener } from "../../ir/node.js";
import { calledBy, expressionsIn } from "../../ir/references.js";
import { canonicalJson } from "../../values/canonical-json.js";
import { keysOf, waitToken, type Cursor } from "../flow/cursor.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { patched } from "../patched.js";
import type { Listening, TaskRow } from "../rows.js";
import { tryOrUndo, type CaseScope } from "../scope.js";
import type { Transition } from "../transition.js";

/** A step's wait, if it is one, and then its attachments. */
export function listenersOf({ action, attach }: DoNode): readonly Listener[] {
  return action.kind === "wait" ? [action, ...attach] : attach;
}

/** Makes a task listen for its step's messages, and has it offered those that are kept. */
export function listen(cursor: Cursor<DoNode>, scope: CaseScope, task: TaskRow): TaskRow {
  const { t, place } = cursor;
  const listeners = listenersOf(place.at);
  if (listeners.length === 0 && !task.detail.listens) return task;
  const listens = listeners.map((listener) => listeningFor(t, scope, listener));
  const isWait = task.kind === "WAIT";
  const { salt } = t.state.case.ledger;
  const token =
    task.detail.waitToken ??
    (isWait ? waitToken(salt, cursor, place.id, keysOf(cursor)) : undefined);
  const listening = t.put("tasks", {
    ...task,
    detail: patched(task.detail, { listens, waitToken: token }),
  });
  t.state.requireKept();
  if (listens.some((it) => t.state.indexes.mailroom.hasKeptFor(it))) {
    t.agenda.add({ do: "offer", id: task.id });
  }
  return listening;
}

function listeningFor(t: Transition, scope: CaseScope, listener: Listener): Listening {
  const thread = listener.thread && scope.evaluate<string | null>(listener.thread);
  const fixed = fixedFields(scope.release.linked, listener);
  let [fields, key] = ["", "[]"];
  // An earlier conjunct may guard a value that cannot be evaluated. The wait then has no key.
  tryOrUndo(t, () => {
    key = canonicalJson(fixed.map(({ value }) => scope.evaluate(value)));
    fields = fixed.map(({ field }) => field).join(" ");
  });
  return { message: listener.message, fields, key, thread };
}

interface FixedField {
  readonly field: string;
  readonly value: Expression;
}

const known = new WeakMap<Listener, readonly FixedField[]>();

/** The conjuncts of the form `it.field == value`, where the value cannot change while it waits. */
function fixedFields(linked: LinkedProgram, listener: Listener): readonly FixedField[] {
  let fixed = known.get(listener);
  if (!fixed) {
    const { fields } = linked.get("message", listener.message);
    // Releases may differ in a record's fields, and a kept message may lack one that has a default.
    const isPlain = ({ field }: FixedField) => {
      const { type, default: fallback } = fields.find(({ name }) => name === field)!;
      const { kind } = type.kind === "optional" ? type.inner : type;
      return !["list", "record", "struct"].includes(kind) && (fallback ?? null) === null;
    };
    fixed = conjunctsOf(listener.where)
      .flatMap((it) =>
        it.op === "equal" ? [sides(it.left, it.right), sides(it.right, it.left)] : [],
      )
      .filter((it) => it !== undefined)
      .filter((it) => isPlain(it) && isConstant(linked, it.value));
    known.set(listener, fixed);
  }
  return fixed;
}

function conjunctsOf(expression: Expression | undefined): Expression[] {
  if (expression?.op !== "and") return expression ? [expression] : [];
  return [...conjunctsOf(expression.left), ...conjunctsOf(expression.right)];
}

function sides(left: Expression, value: Expression): FixedField | undefined {
  const isField = left.op === "field" && left.of.op === "name" && left.of.name === "it";
  return isField ? { field: left.name, value } : undefined;
}

function isConstant({ program }: LinkedProgram, expression: Expression): boolean {
  return !expressionsIn([expression, calledBy(program, expression)]).some(
    (it) => it.op === "fact" || it.op === "now" || (it.op === "name" && it.name === "it"),
  );
}
