import type { Decision } from "../../ir/definition.js";
import { equal } from "../../values/equal.js";
import type { Value } from "../../values/value.js";
import { aggregateOf } from "../aggregate.js";
import { compileExpression, type Links } from "../compile-expression.js";
import { EvaluationError } from "../evaluation-error.js";
import type { Compiled, Frame } from "../frame.js";
import { mustMigrate, type NewMember, newMemberFinder } from "./new-members.js";
import { priorityOf } from "./priority.js";
import { indexRows } from "./row-index.js";

type ResultOf = (row: number, frame: Frame) => Value;
/** From the rows that match, the decision's result and the rows that fired. */
type Policy = (rows: number[], frame: Frame) => { result: Value; fired: readonly number[] };

export function compileDecision(decision: Decision, links: Links): Compiled {
  const { name, policy, rows, otherwise } = decision;
  const parameters = decision.parameters.map((parameter) => parameter.name);
  const matchingRows = indexRows(decision, links);
  const wanted = policy === "unique" || policy === "first" ? 1 : Infinity;
  const singleHit = !policy.startsWith("collect");

  const results = Array.from<Compiled | undefined>({ length: rows.length + 1 });
  const resultOf: ResultOf = (row, frame) => {
    const expression = rows[row]?.result ?? otherwise!;
    const result = (results[row] ??= compileExpression(expression, parameters, links));
    frame.meter.spend(result.steps);
    return result.run(frame);
  };
  const applyPolicy = policyOf(decision, links, resultOf);
  const findNewMember = newMemberFinder(decision, links);

  /** Whether some row would match, whichever known members stood in place of the new ones. */
  function isCoveredIfKnown(args: readonly Value[], frame: Frame): boolean {
    frame.meter.spend(args.length + rows.length);
    const unknown = findNewMember!(args);
    if (!unknown) return matchingRows(args, 1).length > 0;
    const members = links.members(unknown.enumeration);
    return members.every((member) => isCoveredIfKnown(args.with(unknown.position, member), frame));
  }

  /** Checks for these arguments what the compiler has proved for the members that it knew. */
  function requireAnswer({ member, enumeration }: NewMember, frame: Frame): void {
    const [first, ...others] = matchingRows(frame.locals, Infinity);
    if (first === undefined) {
      // A `collect` that has no row for some known member either is meant to be silent at times.
      if (otherwise || !(singleHit || isCoveredIfKnown(frame.locals, frame))) return;
      throw mustMigrate(`decision ${name} has no row for`, member, enumeration);
    }
    const disagrees = (row: number) => !equal(resultOf(row, frame), resultOf(first, frame));
    if (policy === "unique" ? others.length > 0 : policy === "any" && others.some(disagrees)) {
      throw mustMigrate(`decision ${name} has several rows for`, member, enumeration);
    }
  }

  return {
    steps: (parameters.length + 1) * (8 + rows.length / 256),
    run: (frame) => {
      for (const argument of frame.locals) frame.meter.read(argument);
      const newMember = findNewMember?.(frame.locals);
      if (newMember) requireAnswer(newMember, frame);
      const matching = matchingRows(frame.locals, wanted);
      if (matching.length === 0 && otherwise) matching.push(rows.length);
      if (matching.length === 0 && singleHit) {
        throw new EvaluationError(`no row of decision ${name} matches its arguments`);
      }
      frame.meter.spend(matching.length);
      const { result, fired } = applyPolicy(matching, frame);
      frame.scope.decided(
        name,
        fired.map((row) => row + 1),
      );
      return result;
    },
  };
}

function policyOf(decision: Decision, links: Links, resultOf: ResultOf): Policy {
  const resultsOf = (rows: number[], frame: Frame) => rows.map((row) => resultOf(row, frame));
  const collecting =
    (combine: (results: Value[], frame: Frame) => Value): Policy =>
    (rows, frame) => ({ result: combine(resultsOf(rows, frame), frame), fired: rows });
  const aggregating = (name: "sum" | "min" | "max") => {
    const aggregate = aggregateOf(name, decision.result);
    return collecting((results, frame) => aggregate(results, frame.meter));
  };

  switch (decision.policy) {
    // The rows of an `any` that match have been proved to agree.
    case "unique":
    case "first":
    case "any":
      return (rows, frame) => ({ result: resultOf(rows[0]!, frame), fired: rows });
    case "priority": {
      const compare = priorityOf(decision.result, links);
      return (rows, frame) =>
        rows
          .map((row) => ({ result: resultOf(row, frame), fired: [row] }))
          .reduce((best, hit) => (compare(hit.result, best.result) < 0 ? hit : best));
    }
    case "collect":
      return collecting((results, frame) => frame.meter.made(results));
    case "collect priority": {
      const compare = priorityOf(decision.result, links);
      return collecting((results, frame) => frame.meter.made(results.sort(compare)));
    }
    case "collect count":
      return (rows) => ({ result: rows.length, fired: rows });
    case "collect sum":
      return aggregating("sum");
    case "collect min":
      return aggregating("min");
    case "collect max":
      return aggregating("max");
  }
}
