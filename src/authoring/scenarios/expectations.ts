import type { Expression } from "../../ir/expression.js";
import type { Action, Claim } from "../../ir/scenario.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { cleanText } from "../../values/text.js";
import { LineFailure } from "./line-failure.js";
import type { Stage } from "./stage.js";
import { statesOf } from "./subjects.js";

const LONGEST_VALUE = 2000;

export function checkState(
  stage: Stage,
  { subject, state }: Extract<Action, { kind: "expect state" }>,
): void {
  const states = statesOf(stage, subject);
  if (states.includes(state)) return;
  const found = states.length === 0 ? "has not started" : `is ${states.join(" and ")}`;
  throw new LineFailure(`expected ${subject.text} to be ${state}, but it ${found}`);
}

export function checkClaims(stage: Stage, claims: readonly Claim[]): void {
  const broken = claims.find(({ condition }) => !stage.evaluate(condition));
  if (!broken) return;
  const shown = broken.operands.flatMap(({ text, value }) => {
    const found = show(stage, value);
    const isAsWritten = found.replaceAll(" ", "") === text.replaceAll(" ", "");
    return isAsWritten ? [] : [`\n  ${text} is ${found}`];
  });
  throw new LineFailure(`expected ${broken.text}, which is false${shown.join("")}`);
}

function show(stage: Stage, value: Expression): string {
  try {
    return cleanText(JSON.stringify(stage.evaluate(value)), LONGEST_VALUE);
  } catch (error) {
    // The condition itself never got this far.
    if (error instanceof EvaluationError) return `without a value: ${error.message}`;
    throw error;
  }
}
