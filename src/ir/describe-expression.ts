import type { Value } from "../values/value.js";
import type { Expression, Query } from "./expression.js";

/** The language's operators, loosest first. */
const LEVELS = ["if", "or", "and", "not", "compare", "??", "+", "*", "-x", "atom"] as const;
type Level = (typeof LEVELS)[number];

const BINARY = {
  or: ["or", "or"],
  and: ["and", "and"],
  equal: ["==", "compare"],
  in: ["in", "compare"],
  coalesce: ["??", "??"],
  concat: ["+", "+"],
} as const;

/**
 * An expression much as it was written, for a diagram's labels. It is not always source: the IR
 * does not tell a text from an enum's member or a duration.
 */
export function describeExpression(expression: Expression): string {
  return written(expression)[0];
}

export function describeValue(value: Value): string {
  if (typeof value !== "string") return JSON.stringify(value);
  const duration = /^P(?=.)(\d+D)?(?:T(\d+H)?(\d+M)?([\d.]+S)?)?$/.exec(value);
  if (duration) return duration.slice(1).filter(Boolean).join(" ").toLowerCase();
  return /^([A-Z][A-Z_\d]*|-?\d+(\.\d+)?)$/.test(value) ? value : JSON.stringify(value);
}

function written(it: Expression): [text: string, level: Level] {
  switch (it.op) {
    case "literal":
      return [it.constant ?? describeValue(it.value), "atom"];
    case "name":
      return [it.name, "atom"];
    case "fact":
      return [`case.${it.name}`, "atom"];
    case "now":
      return ["now", "atom"];
    case "field":
      return [`${operand(it.of, "atom")}.${it.name}`, "atom"];
    case "index":
      return [`${operand(it.of, "atom")}[${describeExpression(it.index)}]`, "atom"];
    case "list":
      return [`[${it.items.map(describeExpression).join(", ")}]`, "atom"];
    case "spread":
    case "record": {
      const fields = it.fields.map(({ name, value }) => `${name}: ${describeExpression(value)}`);
      if (it.op === "spread") fields.unshift(`...${describeExpression(it.of)}`);
      return [`{ ${fields.join(", ")} }`, "atom"];
    }
    case "template":
      return [`"${it.parts.map(templatePart).join("")}"`, "atom"];
    case "if": {
      const [condition, yes, no] = [it.condition, it.whenTrue, it.whenFalse].map(
        describeExpression,
      );
      return [`if ${condition} then ${yes} else ${no}`, "if"];
    }
    case "not":
      if (it.of.op === "equal") return binary(it.of, "!=", "compare");
      return [`not ${operand(it.of, "not")}`, "not"];
    case "negate":
      return [`-${operand(it.of, "atom")}`, "-x"];
    case "compare":
      return reached(it) ?? binary(it, it.operator, "compare");
    case "arithmetic":
      return binary(it, it.operator, "+-".includes(it.operator) ? "+" : "*");
    case "convert":
      return written(it.of);
    case "builtin":
    case "lookUp":
    case "call": {
      const args = it.args.map(describeExpression);
      if (it.op === "builtin" && it.lambda) {
        args.push(`${it.lambda.parameter} => ${describeExpression(it.lambda.body)}`);
      }
      if (it.op === "builtin" && it.calendar) args.push(it.calendar);
      return [`${it.name}(${args.join(", ")})`, "atom"];
    }
    case "query":
      return [question(it.ask), "atom"];
    default:
      return binary(it, BINARY[it.op][0], BINARY[it.op][1]);
  }
}

function binary(
  { left, right }: { left: Expression; right: Expression },
  operator: string,
  level: Level,
): [string, Level] {
  const tighter = LEVELS[LEVELS.indexOf(level) + 1]!;
  const first = operand(left, level === "compare" ? tighter : level);
  return [`${first} ${operator} ${operand(right, tighter)}`, level];
}

function operand(expression: Expression, least: Level): string {
  const [text, level] = written(expression);
  return LEVELS.indexOf(level) < LEVELS.indexOf(least) ? `(${text})` : text;
}

function templatePart(part: Expression): string {
  if (part.op === "literal" && typeof part.value === "string") return part.value;
  const shown = part.op === "builtin" && part.name === "text" ? part.args[0]! : part;
  return `\${${describeExpression(shown)}}`;
}

function reached(it: Extract<Expression, { op: "compare" }>): [string, Level] | undefined {
  const { left, operator, right } = it;
  const isAboveZero = operator === ">" && right.op === "literal" && right.value === 0;
  if (!isAboveZero || left.op !== "query" || left.ask.for !== "times") return undefined;
  return [`reached(${left.ask.workflow}.${left.ask.outcome})`, "atom"];
}

function question(ask: Query["ask"]): string {
  if (ask.for === "startedAt") return "process.startedAt";
  const { for: name, ...subject } = ask;
  return `${name}(${Object.values(subject).join(".")})`;
}
