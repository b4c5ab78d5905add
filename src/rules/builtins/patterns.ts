import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import { lazy } from "../../values/per-type.js";
import { cleanText, quote } from "../../values/text.js";
import { EvaluationError } from "../evaluation-error.js";
import type { Meter } from "../meter.js";
import { preparing } from "./prepared.js";

/** A pattern may come from a message, and its cost is known only once it is compiled. */
const LONGEST_PATTERN = 4000;

// Loaded at first use, since most programs have no pattern and `check` should start quickly.
const require = createRequire(import.meta.url);
const re2 = lazy(() => require("re2js") as typeof import("re2js"));
const compiledPattern = preparing(compile, (compiled) => 5000 + 50 * compiled.programSize());

export function matches(text: string, pattern: string, meter: Meter): boolean {
  return prepare(text, pattern, meter).test(text);
}

/** The first group, or else the match, or null. */
export function extract(text: string, pattern: string, meter: Meter): string | null {
  const matcher = prepare(text, pattern, meter).matcher(text);
  if (!matcher.find()) return null;
  return (matcher.groupCount() > 0 ? matcher.group(1) : null) ?? matcher.group(0);
}

function prepare(text: string, pattern: string, meter: Meter): RE2JS {
  const compiled = compiledPattern(pattern, meter);
  // At worst each character visits each instruction.
  meter.spend((text.length + 32) * (1 + compiled.programSize() / 8));
  return compiled;
}

function compile(pattern: string): RE2JS {
  if (pattern.length > LONGEST_PATTERN) {
    throw new EvaluationError(`a pattern may have at most ${LONGEST_PATTERN} characters`);
  }
  try {
    return re2().RE2JS.compile(pattern);
  } catch (error) {
    if (!(error instanceof re2().RE2JSException)) throw error;
    const reason = cleanText(error.message, 200);
    throw new EvaluationError(`${quote(pattern)} is not a valid pattern: ${reason}`);
  }
}
