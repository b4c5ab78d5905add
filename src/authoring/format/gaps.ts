import { builders } from "prettier/doc";
import type { Comment } from "../../../grammar/syntax/span.js";

const { hardline, lineSuffix } = builders;

/** What stands between two tokens. A comment never leaves its gap, so none is lost or reordered. */
export interface Gap {
  /** A comment on the line of the token before. */
  readonly trailing: string | undefined;
  /** Comments on lines of their own, with "" for a run of blank lines. */
  readonly lines: readonly string[];
}

const BLANK_LINE = /\n[ \t]*\n/;

/** `text` must end its lines with LF alone. */
export function gapReader(text: string, comments: readonly Comment[]) {
  const byStart = new Map(comments.map((comment) => [comment.span.start, comment]));
  return (start: number, end: number): Gap => {
    const lines: string[] = [];
    let trailing: string | undefined;
    let from = start;
    for (let offset = start; offset <= end; offset += 1) {
      const comment = offset < end ? byStart.get(offset) : undefined;
      if (!comment && offset < end) continue;
      const space = text.slice(from, offset);
      if (BLANK_LINE.test(space)) lines.push("");
      if (!comment) break;
      if (from === start && start > 0 && !space.includes("\n")) trailing = comment.text.trimEnd();
      else lines.push(comment.text.trimEnd());
      from = comment.span.end;
    }
    return { trailing, lines };
  };
}

export function hasComments({ trailing, lines }: Gap): boolean {
  return trailing !== undefined || lines.some((line) => line !== "");
}

/** Without the blank line at its start, its end or both. */
export function trimmed(gap: Gap, ...sides: ("start" | "end")[]): Gap {
  const last = gap.lines.length - 1;
  const isAtEdge = (index: number) =>
    (index === 0 && sides.includes("start")) || (index === last && sides.includes("end"));
  return { ...gap, lines: gap.lines.filter((line, index) => line !== "" || !isAtEdge(index)) };
}

/** All of a gap but the line break that must follow it. */
export function printGap({ trailing, lines }: Gap): builders.Doc {
  return [trailing ? lineSuffix([" ", trailing]) : "", lines.map((line) => [hardline, line])];
}
