import { builders } from "prettier/doc";
import type { Piece } from "./pieces.js";

const { group, indent, line } = builders;

const TIGHT_BEFORE = new Set([":", ".", "?.", "?", "..", "(", "[", ")", "]"]);
const TIGHT_AFTER = new Set([".", "?.", "..", "...", "(", "["]);
const BREAKING_OPERATORS = new Set(["or", "and", "??", "+", "-", "*", "/", "%"]);
const WITH_COMMAS = new Set(["names", "key", "needs", "tests", "days", "hours"]);

/** Breaks only if what follows would not fit. */
const WRAP = group(indent(line));

export function needsComma(left: Piece, right: Piece): boolean {
  return left.role === right.role && WITH_COMMAS.has(left.role ?? "");
}

/** What separates two parts of a piece, outside its lists. */
export function spaceBetween(left: Piece, right: Piece, { kind, parts }: Piece): builders.Doc {
  const [before, after] = [left.token ?? "", right.token ?? ""];
  if (TIGHT_AFTER.has(before) || TIGHT_BEFORE.has(after) || kind === "negate") return "";
  if (kind === "binary" && BREAKING_OPERATORS.has(after)) return indent(line);
  if (kind === "if" && after === "else" && parts[2]?.token === "then") return indent(line);
  if (kind === "ensure" && (after === "for" || after === "else")) return WRAP;
  if (kind === "table" && (after === "range" || after === "sample")) return WRAP;
  return needsComma(left, right) ? WRAP : " ";
}
