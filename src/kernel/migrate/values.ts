import { gainsYields } from "../../ir/migratable.js";
import { stepOfNote } from "../../ir/step-names.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import { block, refit, tell, type WorkflowMove } from "./move.js";
import { valueTypes } from "./names.js";

/**
 * A frame's values under their new names and in their new types. One that the new version does not
 * name is kept as it is, for a migration back.
 */
export function carryValues(move: WorkflowMove, values: Fields, aliases: Fields = {}): Fields {
  const carried = Object.entries(values).flatMap(([old, value]): [string, Value][] => {
    const written = valueTypes(move.oldPlan.workflow).get(old);
    const base = written ? old : (stepOfNote(old) ?? old);
    const name = Object.hasOwn(aliases, base) ? (aliases[base] as string) : move.rename(base);
    if (name === undefined) return [];
    if (base !== old) return [[name + old.slice(base.length), value]];
    // What it would have yielded was never recorded, so its empty list is no result.
    if (gainsYields(move.oldPlan.steps.get(old)?.at, move.newPlan.steps.get(name)?.at)) return [];
    const read = valueTypes(move.newPlan.workflow).get(name);
    return [[name, read ? carryValue(move, name, value, written, read) : value]];
  });
  return Object.fromEntries(carried);
}

export function carryValue(
  move: WorkflowMove,
  name: string,
  value: Value,
  written: readonly Type[] | undefined,
  read: readonly Type[],
): Value {
  // Where a name has several types, the value itself must say which it has.
  const known = written?.length === 1 && read.length === 1 ? written[0] : undefined;
  if (!known && written && JSON.stringify(written) === JSON.stringify(read) && read.length > 1)
    return value;
  const tried = read.map((type) => refit(move, value, known, type));
  const fitted = tried.find((it): it is Value => !(it instanceof Refusal));
  if (fitted !== undefined) return fitted;
  const replacement = suppliedValue(move, name);
  if (replacement !== undefined) return replacement;
  block(
    move,
    "RESULT_UNFIT",
    name,
    `its value no longer fits its type: ${(tried[0] as Refusal).message}`,
  );
  return value;
}

/** What the caller gave for a name. If it is not valid, the move is blocked. */
function suppliedValue(move: WorkflowMove, name: string): Value | undefined {
  const { t, to, newPlan, command } = move;
  const names = [name, `${newPlan.workflow.name}.${name}`];
  const supplied = command.results.find(({ step }) => names.includes(step));
  const [type] = valueTypes(newPlan.workflow).get(name) ?? [];
  if (!supplied || !type) return undefined;
  try {
    const value = to.linked.decode(type, supplied.result, t.now);
    tell(move, "RESULT_SUPPLIED", name, "it takes the result that was supplied");
    return value;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    block(
      move,
      "RESULT_UNFIT",
      name,
      `the result that was supplied is not valid: ${error.message}`,
    );
    return null;
  }
}

/**
 * Values for the names that will be read and that a frame lacks. One that it is `certain` to have
 * must be found; any other is null unless it was supplied.
 */
export function fillNeeds(
  move: WorkflowMove,
  reads: Iterable<string>,
  certain: (name: string) => boolean,
  lookUp: (name: string) => Value | undefined,
): Fields {
  const { workflow } = move.newPlan;
  const filled: [string, Value][] = [];
  for (const name of reads) {
    const types = valueTypes(workflow).get(name);
    const value = lookUp(name);
    const mayBeNull = types?.some(({ kind }) => kind === "optional");
    if (!types || (value ?? null) !== null || (value === null && (mayBeNull || !certain(name))))
      continue;
    const parameter = workflow.parameters.find((it) => it.name === name);
    const fallback = parameter?.default ?? (parameter && mayBeNull ? null : undefined);
    const supplied = suppliedValue(move, name);
    const found = supplied === undefined ? fallback : supplied;
    if (found !== undefined) {
      filled.push([name, found]);
    } else if (certain(name)) {
      const why = "something ahead needs its result, and the instance has none; supply one";
      block(move, "RESULT_MISSING", name, why);
    }
  }
  return Object.fromEntries(filled);
}
