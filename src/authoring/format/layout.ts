import { builders, printer } from "prettier/doc";
import type { Comment } from "../../../grammar/syntax/span.js";
import { type Gap, gapReader, hasComments, printGap, trimmed } from "./gaps.js";
import type { Piece } from "./pieces.js";
import { needsComma, spaceBetween } from "./spacing.js";
import { alignCells } from "./table.js";

type Doc = builders.Doc;
const { breakParent, group, hardline, ifBreak, indent, join, line, literalline, softline } =
  builders;

const WIDTH = 100;
const IN_BRACKETS = new Set(["args", "parameters", "fields", "items"]);
const SHARE_A_LINE = new Set(["fields", "members"]);
const ALWAYS_OPEN = new Set([
  "calendar",
  "case",
  "decision",
  "workflow",
  "flow",
  "process",
  "router",
  "schedule",
  "scenario",
]);

/** Lays out the pieces of one file, whose lines end with LF alone. */
export class Layout {
  private readonly gap: (start: number, end: number) => Gap;

  constructor(
    private readonly text: string,
    comments: readonly Comment[],
  ) {
    this.gap = gapReader(text, comments);
  }

  /** A definition of several lines stands apart. Those of one line are grouped as they were. */
  file(declarations: readonly Piece[]): string {
    const texts = declarations.map((piece) => render(this.piece(piece), WIDTH));
    const output = [...texts, undefined].map((text, index) => {
      const previous = texts[index - 1];
      const start = declarations[index - 1]?.end ?? 0;
      let gap = this.gap(start, declarations[index]?.start ?? this.text.length);
      if (previous === undefined) gap = trimmed(gap, "start");
      if (text === undefined) gap = trimmed(gap, "end");
      const standsApart = previous && text && (previous + text).includes("\n");
      const lines = standsApart && gap.lines[0] !== "" ? ["", ...gap.lines] : gap.lines;
      const ending = previous ? [gap.trailing ? ` ${gap.trailing}` : ""] : [];
      return [...ending, ...lines, text ?? ""].join("\n");
    });
    return output.join("");
  }

  private piece(piece: Piece): Doc {
    const { parts } = piece;
    if (parts.length === 0) {
      return join(literalline, this.text.slice(piece.start, piece.end).split("\n"));
    }
    const docs: Doc[] = [];
    for (let index = 0; index < parts.length; index += 1) {
      const [previous, part] = [parts[index - 1], parts[index]!];
      const items = listAt(parts, index);
      if (items) index += items.length + 1;
      const doc = items ? this.list(part, items, parts[index]!, piece) : this.piece(part);
      docs.push(previous ? this.follow(previous, part, doc, piece) : doc);
    }
    return group(docs);
  }

  private follow(left: Piece, right: Piece, doc: Doc, parent: Piece): Doc {
    const comma = needsComma(left, right) ? "," : "";
    const gap = trimmed(this.gap(left.end, right.start), "start", "end");
    if (hasComments(gap)) return [comma, indent([printGap(gap), hardline, doc])];
    if (parent.kind === "function" && right.role === "body") return group(indent([line, doc]));
    const isOperand = parent.kind === "binary" && parent.parts.some(breaksChain);
    return [comma, spaceBetween(left, right, parent), isOperand ? indent(doc) : doc];
  }

  /** Braces open and close with the piece that owns them. Brackets decide for themselves. */
  private list(open: Piece, items: readonly Piece[], close: Piece, owner: Piece): Doc {
    const isBrace = open.token === "{";
    const isBody = isBrace && owner.kind !== "record";
    const edge = isBrace ? line : softline;
    const docs = owner.kind === "decision" && isBody ? this.rows(items) : undefined;
    const inside = items.map((item, index): Doc => {
      const previous = items[index - 1];
      let gap = this.gap((previous ?? open).end, item.start);
      if (!previous || !isBody) gap = trimmed(gap, "start");
      const comma = previous ? (isBody ? ifBreak("", ",") : ",") : "";
      const mustBreak = hasComments(gap) || gap.lines.length > 0;
      const space = mustBreak ? [printGap(gap), hardline] : previous ? line : edge;
      return [comma, space, docs?.[index] ?? this.piece(item)];
    });
    let last = trimmed(this.gap((items.at(-1) ?? open).end, close.start), "end");
    if (items.length === 0) last = trimmed(last, "start");
    const end = hasComments(last) ? hardline : items.length > 0 ? edge : "";
    const doc = [open.token!, indent([inside, printGap(last)]), end, close.token!];
    if (!isBrace) return group(doc);
    return isBody && mustOpen(items, owner) ? [doc, breakParent] : doc;
  }

  /** A row with a comment or a line break among its cells is left out of the columns. */
  private rows(items: readonly Piece[]): (Doc | undefined)[] {
    const aligned = items.flatMap((row) => {
      const [result, then] = [row.parts.at(-1)!, row.parts.at(-2)!];
      const head = this.piece({ ...row, parts: row.parts.slice(0, -1) });
      if (row.role !== "rows" || render(head, Infinity).includes("\n")) return [];
      const cells = row.parts.filter((part) => part.role === "cells");
      const texts = cells.map((cell) => render(this.piece(cell), Infinity));
      return { row, texts, result: this.follow(then, result, this.piece(result), row) };
    });
    const heads = alignCells(aligned.map(({ texts }) => texts));
    const docs = new Map(
      aligned.map(({ row, result }, index) => [row, [`when ${heads[index]} then`, result]]),
    );
    return items.map((row) => docs.get(row));
  }
}

function render(doc: Doc, printWidth: number): string {
  return printer.printDocToString(doc, { printWidth, tabWidth: 2, useTabs: false }).formatted;
}

/** The items of the list that opens at this part, if one does. */
function listAt(parts: readonly Piece[], index: number): Piece[] | undefined {
  const opening = parts[index]?.token;
  if (opening !== "{" && opening !== "(" && opening !== "[") return undefined;
  const close = parts.findIndex((part, at) => at > index && part.token !== undefined);
  const items = parts.slice(index + 1, close);
  return opening === "{" || items.every(({ role }) => IN_BRACKETS.has(role!)) ? items : undefined;
}

function mustOpen(items: readonly Piece[], owner: Piece): boolean {
  if (items.length === 0) return false;
  if (ALWAYS_OPEN.has(owner.kind ?? "") || bodiesOf(owner) > 1) return true;
  if (items.every(({ role }) => SHARE_A_LINE.has(role!))) return false;
  return items.length > 1 || bodiesOf(items[0]!) > 0;
}

function bodiesOf({ parts }: Piece): number {
  return parts.filter(({ token }) => token === "{").length;
}

function breaksChain({ token }: Piece): boolean {
  return token === "and" || token === "or";
}
