import Big from "big.js";
import { isDate } from "../../../values/date.js";
import { formatDecimal } from "../../../values/decimal.js";
import { durationToMs, parseDuration } from "../../../values/duration.js";
import { parseInstant } from "../../../values/instant.js";
import { Untranslatable } from "../remark.js";
import { DECIMAL, INT } from "../shape.js";
import { atom, boolConstant, LEVELS, NULL, type Term, textConstant } from "../term.js";
import { type Feel, unsupported } from "./syntax.js";

const BELOW_MILLISECOND = /\.\d{3}0*[1-9]/;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const TIME_KINDS: Record<string, "Date" | "Instant" | "Duration"> = {
  date: "Date",
  "date and time": "Instant",
  duration: "Duration",
};

/** Undefined if the node is not a literal. */
export function literalOf(node: Feel): Term | undefined {
  switch (node.kind) {
    case "null":
      return NULL;
    case "BooleanLiteral":
      return boolConstant(node.text === "true");
    case "NumericLiteral":
      return numberConstant(new Big(node.text.replace(/\s|\/\*.*?\*\/|\/\/.*/g, "")));
    case "StringLiteral":
      return textConstant(stringOf(node));
    case "DateTimeLiteral":
      return timeConstant(node);
    default:
      return undefined;
  }
}

export function numberConstant(number: Big): Term {
  const digits = formatDecimal(number);
  if (digits === undefined)
    throw new Untranslatable("the number has too many digits for a Decimal");
  const isWhole = !digits.includes(".");
  const isInt = isWhole && Number.isSafeInteger(Number(digits));
  const text = isWhole && !isInt ? `${digits}.0` : digits;
  const level = digits.startsWith("-") ? LEVELS.negate : LEVELS.atom;
  return { text, level, shape: isInt ? INT : DECIMAL, constant: digits };
}

export function stringOf({ text }: Feel): string {
  const unescape = (_: string, sign: string) =>
    sign.length > 1
      ? String.fromCodePoint(Number.parseInt(sign.slice(1), 16))
      : (ESCAPED[sign] ?? sign);
  return text
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|U(?:0[\da-fA-F]|10)[\da-fA-F]{4}|["'\\nrt])/g, unescape)
    .normalize();
}

function timeConstant(node: Feel): Term {
  const [head, , parameters] = node.children as [Feel, Feel?, Feel?];
  const [given, more] = (parameters ?? head).children;
  if (given?.kind !== "StringLiteral" || more) throw unsupported(node);
  const text = stringOf(given);
  const written = /^-?P/.test(text) ? "duration" : text.includes("T") ? "date and time" : "date";
  const kind = TIME_KINDS[parameters ? head.text.replace(/\s+/g, " ") : written];
  if (!kind)
    throw unsupported(node, "has no equal in Waybill, which has no type for a time of day");
  if (kind === "Duration") return durationConstant(node, text);
  if (kind === "Instant" && !/T.*(?:Z|[+-]\d\d:\d\d)$/.test(text)) {
    throw unsupported(
      node,
      "has no offset, so it is not one instant: add one, such as Z or +07:00",
    );
  }
  if (BELOW_MILLISECOND.test(text)) throw unsupported(node, "is finer than a millisecond");
  const value = kind === "Date" ? isDate(text) && text : parseInstant(text);
  if (typeof value !== "string") throw unsupported(node, `is not a valid ${kind}`);
  return { ...atom(`"${value}"`, { kind }), constant: value };
}

function durationConstant(node: Feel, text: string): Term {
  const constant = BELOW_MILLISECOND.test(text) ? undefined : parseDuration(text);
  if (!constant) throw unsupported(node, "is not a fixed number of milliseconds, as a Duration is");
  const ms = durationToMs(constant);
  const units = constant.includes(".") ? `${ms}ms` : constant.replace(/[PT]/g, "").toLowerCase();
  return { text: units, level: LEVELS.negate, shape: { kind: "Duration" }, constant };
}
