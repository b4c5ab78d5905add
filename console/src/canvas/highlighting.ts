import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { WORDS } from "../../../grammar/words";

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
      // Keywords are contextual: one that follows `.`, or comes before `:` or `(`, is a name.
      return WORDS.has(word) && !/[:(]/.test(stream.peek() ?? "") ? "keyword" : null;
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
