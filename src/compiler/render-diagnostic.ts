import type { Diagnostic } from "./diagnostic.js";

const STYLES = { ERROR: "1;31", WARNING: "1;33", frame: "34", bold: "1" };
/** How much of a long line is shown before the fault, and from it on. */
const BEFORE = 100;
const AFTER = 120;

/** `text` is that of the diagnostic's file. The result has no line break at its end. */
export function renderDiagnostic(
  diagnostic: Diagnostic,
  text: string,
  { colour }: { readonly colour: boolean } = { colour: false },
): string {
  const { severity, code, message, path, line, column, hint } = diagnostic;
  const paint = (style: keyof typeof STYLES, words: string) =>
    colour ? `\u001B[${STYLES[style]}m${words}\u001B[0m` : words;
  const number = String(line).padStart(2);
  const margin = " ".repeat(number.length);
  const { before, fault, after } = excerpt(diagnostic, text);
  const underline = paint(severity, "^".repeat(Math.max(1, widthOf(fault))));
  return [
    paint(severity, `${severity.toLowerCase()}[${code}]`) +
      paint("bold", `: ${printable(message)}`),
    `${margin}${paint("frame", "┌─")} ${printable(path)}:${line}:${column}`,
    `${margin}${paint("frame", "│")}`,
    `${paint("frame", `${number}│`)} ${before}${fault}${after}`.trimEnd(),
    `${margin}${paint("frame", "│")} ${" ".repeat(widthOf(before))}${underline}`,
    ...(hint === null ? [] : [`${margin}${paint("frame", "=")} help: ${printable(hint)}`]),
  ].join("\n");
}

/** A fault of several lines is underlined to the end of its first. */
function excerpt({ line, column, endLine, endColumn }: Diagnostic, text: string) {
  const source = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/, line)[line - 1] ?? "";
  const start = column - 1;
  const from = Math.max(0, start - BEFORE);
  const to = start + AFTER;
  const end = Math.min(to, endLine === line ? endColumn - 1 : source.trimEnd().length);
  return {
    before: (from > 0 ? "…" : "") + printable(source.slice(from, start)),
    fault: printable(source.slice(start, end)),
    after: printable(source.slice(Math.max(start, end), to)) + (source.length > to ? "…" : ""),
  };
}

/** Source must not be able to steer the terminal. */
function printable(text: string): string {
  return text.replaceAll("\t", "  ").replace(/[\p{Cc}\p{Cf}\p{Surrogate}]/gu, "\uFFFD");
}

/** In a terminal's cells: an accent takes none, and an East Asian character or an emoji two. */
function widthOf(text: string): number {
  const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;
  return text
    .replace(/\p{Mn}/gu, "")
    .replace(wide, "  ")
    .replace(/./gsu, " ").length;
}
