import type { Span } from "../../grammar/syntax/span.js";
import { suggest } from "../values/suggest.js";
import { cleanText } from "../values/text.js";
import type { Type } from "../values/type.js";
import type { Reference, SourceFile } from "./compilation.js";
import type { Diagnostic } from "./diagnostic.js";

/** Each suggestion looks at every name, so a flood of errors would take quadratic time. */
const MOST_SUGGESTIONS = 100;
const LONGEST_MESSAGE = 1000;

/** Collects what the checks find in a folder. */
export class Reporter {
  readonly references: Reference[] = [];
  errorCount = 0;
  private readonly found: Diagnostic[] = [];
  private readonly texts: ReadonlyMap<string, string>;
  private readonly lineStarts = new Map<string, number[]>();
  private suggestions = 0;

  constructor(files: readonly SourceFile[]) {
    this.texts = new Map(files.map(({ path, text }) => [path, text]));
  }

  error(code: string, span: Span, message: string, hint?: string): void {
    this.errorCount += 1;
    this.add("ERROR", code, span, message, hint);
  }

  warn(code: string, span: Span, message: string, hint?: string): void {
    this.add("WARNING", code, span, message, hint);
  }

  refer(span: Span, declared: Span, type?: Type): void {
    this.references.push({ span, declared, type });
  }

  didYouMean(written: string, candidates: () => Iterable<string>): string | undefined {
    this.suggestions += 1;
    const meant = this.suggestions > MOST_SUGGESTIONS ? undefined : suggest(written, candidates());
    return meant && `did you mean \`${meant}\`?`;
  }

  /** `payment.way:1` */
  cite(span: Span): string {
    return `${span.path}:${this.lineOf(span)}`;
  }

  lineOf({ path, start }: Span): number {
    return this.position(path, start).line;
  }

  /** The source, on one line. */
  textOf({ path, start, end }: Span): string {
    return (this.texts.get(path) ?? "").slice(start, end).replace(/\s+/g, " ");
  }

  /** The source itself, if it is short enough to stand in a message. */
  quote(span: Span): string | undefined {
    if (span.end - span.start > 60) return undefined;
    const text = this.textOf(span);
    return text && `\`${text}\``;
  }

  diagnostics(): Diagnostic[] {
    return this.found.toSorted(
      (left, right) =>
        compareText(left.path, right.path) || left.line - right.line || left.column - right.column,
    );
  }

  private add(
    severity: Diagnostic["severity"],
    code: string,
    { path, start, end }: Span,
    message: string,
    hint: string | undefined,
  ): void {
    const { line: endLine, column: endColumn } = this.position(path, end);
    this.found.push({
      severity,
      code,
      message: cleanText(message, LONGEST_MESSAGE),
      path,
      ...this.position(path, start),
      endLine,
      endColumn,
      hint: hint === undefined ? null : cleanText(hint, LONGEST_MESSAGE),
    });
  }

  private position(path: string, offset: number): { line: number; column: number } {
    const starts = this.lineStarts.get(path) ?? lineStartsOf(this.texts.get(path) ?? "");
    this.lineStarts.set(path, starts);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(0, offset - (starts[low] ?? 0)) + 1 };
  }
}

/** By code unit, so that no order depends on the machine's locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

function lineStartsOf(text: string): number[] {
  const ends = Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
  return [text.startsWith("\uFEFF") ? 1 : 0, ...ends];
}
