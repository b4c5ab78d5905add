import type { Expression } from "../../../grammar/syntax/expression.js";
import { zonedAt } from "../../rules/builtins/zones.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { writtenOut } from "./definitions/named-constant.js";
import { plainText } from "./expressions/literals.js";
import type { Checker } from "./scope.js";

/** The time zone in the first line of a calendar or a schedule. */
export function checkZone(written: Expression, checker: Checker): string {
  const { report } = checker;
  const node = writtenOut(written, checker);
  const zone = plainText(node) ?? report.sourceOf(node.span);
  try {
    if (node.kind !== "text")
      throw new EvaluationError("a time zone is written in quotes, here or in a `const`");
    zonedAt(0, zone);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    report.error("unknown-zone", node.span, error.message);
  }
  return zone;
}
