import type { Problem, Shared } from "../../ir/compatibility.js";
import type { Program } from "../../ir/definition.js";
import { meaningOf, type TypeMismatch } from "../../ir/mismatch.js";
import { link } from "../../rules/link.js";
import { equal } from "../../values/equal.js";
import { fieldOf, isFields, isList } from "../../values/fields.js";
import type { Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";

/** Gives what is wrong with one stored value. It never quotes it: a deployer may not see cases. */
export type Inspect = (stored: Fields) => Problem[];

/** Finds the values that would change their type, or be hidden, as they are under `current`. */
export function inspectChanges(current: Program, subject: Shared, risks: TypeMismatch[]): Inspect {
  const type: Type = { kind: "record", name: subject.name };
  const linked = link(current);
  return (stored) => {
    const value = linked.conform(type, stored);
    return risks.filter((risk) => {
      const unset = risk.cause === "dropped" ? risk.unset : null;
      return valuesAt(value, risk.path).some((it) => !equal(it, unset) && holdsSomething(it));
    });
  };
}

/** Reads each value as the new release would. */
export function inspectReading(
  next: Program,
  subject: Shared,
  risks: readonly TypeMismatch[],
  limits: Limits,
): Inspect {
  const type: Type = { kind: "record", name: subject.name };
  const linked = link(withRiskyRulesOnly(next, risks), { ...limits, valueBytes: Infinity });
  const now = Date.now();
  const problemAt = (path: string[]): Problem[] => {
    const suspects = risks.filter((risk) => risk.path.join() === path.join());
    return suspects.length > 0 ? suspects : [{ cause: "unreadable", path }];
  };
  return (stored) => {
    const value = linked.conform(type, stored) as Fields;
    try {
      // Decoding is lenient with what comes from outside, and a stored value must be exact.
      const exact = linked.decodeStored(type, value, now) as Fields;
      return Object.keys(value)
        .filter((name) => !equal(fieldOf(value, name), fieldOf(exact, name)))
        .flatMap((name) => problemAt([name]));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return problemAt((error.path ?? []).filter((part) => typeof part === "string"));
    }
  };
}

/** A rule that has not changed held when the value was stored, though it may mention `now`. */
function withRiskyRulesOnly(program: Program, risks: readonly TypeMismatch[]): Program {
  const risky = new Set(risks.map((risk) => risk.cause === "ensure" && risk.rule));
  const definitions = program.definitions.map((it) =>
    "fields" in it
      ? { ...it, ensure: it.ensure.filter((rule) => risky.has(meaningOf(program, rule))) }
      : it,
  );
  return { ...program, definitions };
}

function valuesAt(value: Value, [name, ...rest]: readonly string[]): Value[] {
  if (name === undefined) return [value];
  if (isList(value)) return value.flatMap((item) => valuesAt(item, [name, ...rest]));
  return isFields(value) ? valuesAt(fieldOf(value, name), rest) : [];
}

function holdsSomething(value: Value): boolean {
  return isList(value) ? value.some(holdsSomething) : value !== null;
}
