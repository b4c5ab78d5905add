import type { Ensure } from "../ir/node.js";
import { namesIn } from "../ir/references.js";
import type { Declarations } from "../values/declarations.js";
import { fieldOf, isFields } from "../values/fields.js";
import { Mismatch } from "../values/mismatch.js";
import type { Value } from "../values/value.js";
import { visitParts, type Walker } from "../values/visit-parts.js";
import { EvaluationError } from "./evaluation-error.js";
import { asText } from "./expect.js";
import type { LinkedProgram } from "./linked-program.js";
import { pureScope } from "./scope.js";

/** Runs the `ensure` rules of every record within a value. The first that fails is reported. */
export function createValidate(
  declarations: Declarations,
  rulesOf: (record: string) => readonly Ensure[],
  evaluate: LinkedProgram["evaluate"],
): Pick<LinkedProgram, "validate" | "validateOwnRules"> {
  function check(name: string, record: Value, now: number): void {
    if (!isFields(record)) throw Mismatch.expected(name, record);
    const scope = pureScope(now, (field) => fieldOf(record, field));
    try {
      const broken = rulesOf(name).find((rule) => evaluate(rule.condition, scope) !== true);
      if (!broken) return;
      const read = namesIn(broken.about ?? broken.condition);
      const fields = Object.keys(record).filter((field) => read.has(field));
      throw new Mismatch(asText(evaluate(broken.message, scope)), fields);
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      throw new Mismatch(`a rule of ${name} could not be checked: ${error.message}`);
    }
  }

  const walkerOf = visitParts<number>(declarations, (type) =>
    type.kind === "record" && rulesOf(type.name).length > 0
      ? (record, now) => check(type.name, record, now)
      : undefined,
  );

  return {
    validate: (type, value, now, before) => refusing(walkerOf(type), value, now, before),
    validateOwnRules: (name, record, now) => refusing((it) => check(name, it, now), record, now),
  };
}

function refusing(check: Walker<number>, value: Value, now: number, before?: Value): void {
  try {
    check(value, now, before);
  } catch (error) {
    throw error instanceof Mismatch ? error.toRefusal() : error;
  }
}
