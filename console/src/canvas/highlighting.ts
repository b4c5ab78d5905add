import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/** Keywords are contextual, so one that is followed by `:` or follows `.` is a name. */
const KEYWORDS = new Set(
  `enum type case message function decision role tool channel skill workflow process router scenario
  key for keep broadcast ensure else owner on failure outcome task wait review send sleep parallel
  each repeat branch needs join all any quorum limit up to until yield if then let set handoff
  complete fail compensate alert after remind every attach where thread undo await evidence by other
  than reject begin rule when at as start cancel publish ask ignore otherwise in and or not true
  false null reads writes scope publishes tools channels executor stub expect advance approve correct
  finish retry deliver refused use post is with`.split(/\s+/),
);

const way = StreamLanguage.define<{ inLongText: boolean }>({
  startState: () => ({ inLongText: false }),
  token(stream, state) {
    if (state.inLongText || stream.match('"""')) {
      state.inLongText = !stream.match(/.*?"""/);
      if (state.inLongText) stream.skipToEnd();
      return "string";
    }
    if (stream.match(/\/\/.*/)) return "comment";
    if (stream.match(/"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(/\d[\d_]*(\.\d+)?[a-z]*/)) return "number";
    if (stream.match(/\.[\p{Ll}_][\p{L}\d_]*/u)) return null;
    if (stream.match(/[\p{L}_][\p{L}\d_]*/u)) {
      const word = stream.current();
      if (/^\p{Lu}/u.test(word)) return "typeName";
      return KEYWORDS.has(word) && stream.peek() !== ":" ? "keyword" : null;
    }
    stream.next();
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--person)" },
  { tag: tags.typeName, color: "var(--active)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
]);

export const highlighting = [way, syntaxHighlighting(colours)];
