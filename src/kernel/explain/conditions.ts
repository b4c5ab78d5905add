import type { Expression } from "../../ir/expression.js";
import { conjunctsOf, expressionsIn, namesIn } from "../../ir/references.js";
import { nameOf, type PresentValues, wordsFor } from "./present-values.js";

type Operator = "==" | "!=" | "in" | "<" | "<=" | ">" | ">=";

/** A test of one value against another. */
interface Comparison {
  readonly subject: Expression;
  readonly operator: Operator;
  readonly wanted: Expression;
  readonly kind?: string;
}

const MIRRORED = { "==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
const WORDS = {
  "==": "",
  "!=": "other than ",
  in: "one of ",
  "<": "below ",
  "<=": "at most ",
  ">": "above ",
  ">=": "at least ",
};
const TIME_WORDS = {
  ...WORDS,
  "<": "before ",
  "<=": "no later than ",
  ">": "after ",
  ">=": "no earlier than ",
};

/** What a `where` asks of a message: `invoiceNo INV-2 and amount at least 4,500,000`. */
export function describeWanted(where: Expression, values: PresentValues, message = "it"): string {
  const readsMessage = (expression: Expression) => namesIn(expression).has(message);
  const parts = conjunctsOf(where).flatMap((conjunct) => {
    if (!readsMessage(conjunct)) return unmetIn(conjunct, values);
    const test = comparisonIn(conjunct, readsMessage);
    if (!test || readsMessage(test.wanted) || !values.mayKnow(test.subject)) {
      const isKnown = values.mayKnow(conjunct);
      return isKnown ? nameOf(conjunct, message) + valuesWithin(conjunct, values) : [];
    }
    const wanted = values(test.wanted);
    const subject = nameOf(test.subject, message);
    if (wanted === undefined) return `the right ${subject}`;
    if (wanted === null && test.operator === "!=") return `${subject} set`;
    return `${subject} ${relationOf(test)}${wordsFor(wanted, isNumeric(test))}`;
  });
  return parts.join(" and ");
}

/** Why a condition is false, part by part: `count(containers) is 0, and must reach 1`. */
export function unmetIn(condition: Expression, values: PresentValues, message = "it"): string[] {
  const unmet = conjunctsOf(condition).filter((conjunct) => values(conjunct) === false);
  return unmet.map((conjunct) => {
    if (conjunct.op !== "or") return whyFalse(conjunct, values, message);
    const sides = [conjunct.left, conjunct.right].map((side) => unmetIn(side, values, message));
    return sides.map((parts) => parts.join("; ")).join("; or ");
  });
}

function whyFalse(condition: Expression, values: PresentValues, message: string): string {
  const asked = condition.op === "not" ? condition.of : condition;
  if (asked.op === "query" && asked.ask.for === "running") {
    return `${asked.ask.workflow} is ${asked === condition ? "not" : "still"} running`;
  }
  const isBound = (side: Expression) => namesIn(side).has(message);
  const test = comparisonIn(condition, isBound(condition) ? isBound : (it) => it.op !== "literal");
  if (!test) {
    const within = asked.op === "fact" ? "" : valuesWithin(asked, values);
    return `${nameOf(asked, message)} is ${String(asked !== condition)}${within}`;
  }
  const { subject, operator } = test;
  const [present, wanted] = [values(subject) ?? null, values(test.wanted) ?? null];
  if (subject.op === "query" && subject.ask.for === "times" && operator === ">" && wanted === 0) {
    return `${subject.ask.workflow} has not reached ${subject.ask.outcome}`;
  }
  const state = `${nameOf(subject, message)} is ${wordsFor(present, isNumeric(test))}`;
  if (operator === "!=") return present === null ? state : `${state}, and must change`;
  const verb =
    operator === ">=" && isNumeric(test) && !isBound(subject) ? "reach " : `be ${relationOf(test)}`;
  return `${state}, and must ${verb}${wordsFor(wanted, isNumeric(test))}`;
}

/** Turned round, if only its right side can be the subject. */
function comparisonIn(
  it: Expression,
  isSubject: (side: Expression) => boolean,
): Comparison | undefined {
  const isUnequal = it.op === "not" && it.of.op === "equal";
  const test = isUnequal ? it.of : it;
  if (test.op === "in") return { subject: test.left, operator: "in", wanted: test.right };
  if (test.op !== "equal" && test.op !== "compare") return undefined;
  const { left, right } = test;
  const kind = test.op === "compare" ? test.kind : undefined;
  const operator = test.op === "compare" ? test.operator : isUnequal ? "!=" : "==";
  return isSubject(right) && !isSubject(left)
    ? { subject: right, operator: MIRRORED[operator], wanted: left, kind }
    : { subject: left, operator, wanted: right, kind };
}

function relationOf({ operator, kind }: Comparison): string {
  return (kind === "Instant" || kind === "Date" ? TIME_WORDS : WORDS)[operator];
}

function isNumeric({ kind }: Comparison): boolean | undefined {
  return kind === undefined ? undefined : kind === "Int" || kind === "Decimal";
}

/** For a condition that has no plainer words: the facts and values that it reads. */
function valuesWithin(condition: Expression, values: PresentValues): string {
  const read = expressionsIn(condition).filter(({ op }) => op === "fact" || op === "name");
  const told = read.flatMap((it) => {
    const value = values(it) ?? null;
    return value === null && it.op === "name" ? [] : `${nameOf(it)} is ${wordsFor(value)}`;
  });
  return told.length === 0 ? "" : ` (${[...new Set(told)].slice(0, 4).join("; ")})`;
}
