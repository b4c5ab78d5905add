import type { Name, Span } from "../../grammar/syntax/span.js";
import { suggest } from "../values/suggest.js";
import { cleanText } from "../values/text.js";
import type { Field, Type } from "../values/type.js";
import type { Fix, Reference, SourceFile, TypedName } from "./compilation.js";
import type { Diagnostic } from "./diagnostic.js";
import { Probe } from "./probe.js";

/** Each suggestion looks at every name, so a flood of errors would take quadratic time. */
const MOST_SUGGESTIONS = 100;
const LONGEST_MESSAGE = 1000;

/** Collects what the checks find in a folder. */
export class Reporter {
  readonly references: Reference[] = [];
  readonly typedNames: TypedName[] = [];
  readonly fixes = new Map<Diagnostic, Fix>();
  /** Where the fields of records with no name were declared, which their types do not say. */
  readonly fieldNames = new WeakMap<Field, Span>();
  errorCount = 0;
  /** The word that each "did you mean" hint offers. */
  private readonly meantBy = new Map<string | undefined, string>();
  private readonly found: Diagnostic[] = [];
  private readonly texts: ReadonlyMap<string, string>;
  private readonly lineStarts = new Map<string, number[]>();
  private suggestions = 0;

  constructor(
    files: readonly SourceFile[],
    readonly probe?: Probe,
  ) {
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

  noteType({ text, span }: Name, type: Type, { builtIn = false } = {}): void {
    this.typedNames.push({ text, span, type, builtIn });
  }

  /** For the diagnostic that was reported last. */
  fix(fix: Fix): void {
    this.fixes.set(this.found.at(-1)!, fix);
  }

  /** The probe, if it stands at this name. */
  probeAt({ text }: Pick<Name, "text">): Probe | undefined {
    return text === Probe.NAME ? this.probe : undefined;
  }

  didYouMean(written: string, candidates: () => Iterable<string>): string | undefined {
    this.probeAt({ text: written })?.offerUnlessAnswered(candidates());
    this.suggestions += 1;
    const meant = this.suggestions > MOST_SUGGESTIONS ? undefined : suggest(written, candidates());
    return meant && this.meant(meant);
  }

  /** The hint that this should stand in place of what is reported. */
  meant(text: string): string {
    const hint = `did you mean \`${text}\`?`;
    this.meantBy.set(hint, text);
    return hint;
  }

  /** `payment.way:1` */
  cite(span: Span): string {
    return `${span.path}:${this.lineOf(span)}`;
  }

  lineOf({ path, start }: Span): number {
    return this.position(path, start).line;
  }

  sourceOf({ path, start, end }: Span): string {
    return (this.texts.get(path) ?? "").slice(start, end);
  }

  /** The source, on one line. */
  textOf(span: Span): string {
    return this.sourceOf(span).replace(/\s+/g, " ");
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
    const text = this.meantBy.get(hint);
    if (text !== undefined) this.fix({ kind: "replace", text });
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
