import type { Expression } from "../../ir/expression.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { pureScope } from "../../rules/scope.js";
import { canonicalJson } from "../../values/canonical-json.js";
import { equal } from "../../values/equal.js";
import { fieldOf } from "../../values/fields.js";
import type { Fields, Value } from "../../values/value.js";
import { commonPart, type Box } from "./box.js";
import type { Effort } from "./effort.js";
import { exampleIn, type CheckedRow, type Table } from "./table.js";

export interface Disagreement {
  readonly input: Fields;
  /** Absent if none were found to differ, though the rows could not be shown to agree either. */
  readonly results?: readonly [Value, Value];
}

/** How many inputs are tried on two results that are written differently. */
const MOST_TRIALS = 1000;
const STEPS_PER_TRIAL = 500;

/**
 * Compares two rows where they overlap. They agree if their results are the same expression, or are
 * equal for every value there of the parameters that they use.
 */
export function createDisagreement(
  table: Table,
  linked: LinkedProgram,
  effort: Effort,
): (earlier: CheckedRow, later: CheckedRow) => Disagreement | undefined {
  const { parameters, rows } = table.decision;

  function resultAt(result: Expression, input: Fields): Value | undefined {
    const scope = {
      ...pureScope(0, (name) => fieldOf(input, name)),
      get now(): number {
        throw new EvaluationError("the time is not known when compiling");
      },
    };
    try {
      return linked.evaluate(result, scope);
    } catch {
      return undefined;
    }
  }

  const results = rows.map(({ result }) => {
    const names = new Set(namesIn(result));
    const constant = names.size === 0 ? resultAt(result, {}) : undefined;
    const identity = canonicalJson(constant === undefined ? result : [constant]);
    return { result, names, identity };
  });

  function* inputsIn(box: Box, axes: readonly number[], example: Fields): Generator<Fields> {
    const [axis, ...others] = axes;
    if (axis === undefined) return yield example;
    for (const value of table.axes[axis]!.valuesIn(box[axis]!)) {
      yield* inputsIn(box, others, { ...example, [parameters[axis]!.name]: value });
    }
  }

  return (earlier, later) => {
    const [first, second] = [results[earlier.number - 1]!, results[later.number - 1]!];
    if (first.identity === second.identity) return undefined;
    const box = commonPart(earlier.box, later.box);
    const example = exampleIn(table, box);
    const used = parameters.flatMap(({ name }, axis) =>
      first.names.has(name) || second.names.has(name) ? [axis] : [],
    );
    let trials = 0;
    for (const input of inputsIn(box, used, example)) {
      if (++trials > MOST_TRIALS) return { input: example };
      effort.spend(STEPS_PER_TRIAL);
      const [left, right] = [resultAt(first.result, input), resultAt(second.result, input)];
      if (left === undefined || right === undefined) return { input };
      if (!equal(left, right)) return { input, results: [left, right] };
    }
    return undefined;
  };
}

/** IR is plain data, so it can be searched without knowing each kind of node. */
function namesIn(part: unknown): string[] {
  if (typeof part !== "object" || part === null) return [];
  if ("op" in part && part.op === "name" && "name" in part) return [String(part.name)];
  return Object.values(part).flatMap(namesIn);
}
