import { type CompletionItem, CompletionItemKind, MarkupKind } from "vscode-languageserver";
import type { ParsedFile } from "../../../grammar/parse.js";
import { tokenize } from "../../../grammar/tokenize.js";
import { Identifier } from "../../../grammar/tokens.js";
import { compile } from "../../compiler/compile.js";
import { type Choice, Probe } from "../../compiler/probe.js";
import { treeOf } from "../../compiler/read-files.js";
import { describeType } from "../../values/describe-type.js";
import type { Analysis, Caret } from "./analysis.js";
import { finished } from "./half-typed.js";
import { keywordChoices } from "./keyword-choices.js";
import { LOOKS } from "./kinds.js";
import { flatten, type OutlineItem, outlineOf } from "./outline.js";

const WORD_CHARACTER = /[\p{L}\p{M}\p{Nd}_\p{Surrogate}]/u;

const KINDS: Record<NonNullable<Choice["kind"]>, CompletionItemKind> = {
  value: CompletionItemKind.Variable,
  field: CompletionItemKind.Field,
  function: CompletionItemKind.Function,
  type: CompletionItemKind.Struct,
  keyword: CompletionItemKind.Keyword,
  label: CompletionItemKind.Property,
};

/** Writes the probe in place of the word at the cursor, and asks the compiler what it expected. */
export function complete({ analysis, source, offset }: Caret): CompletionItem[] {
  const { limits } = analysis;
  const { path } = source;
  let [start, end] = [offset, offset];
  while (WORD_CHARACTER.test(source.text.charAt(start - 1))) start -= 1;
  while (WORD_CHARACTER.test(source.text.charAt(end))) end += 1;
  const head = source.text.slice(0, start);
  let file = { path, text: head + Probe.NAME + source.text.slice(end) };
  const isCode = tokenize(path, head + Probe.NAME).tokens.at(-1)?.tokenType === Identifier;
  if (!isCode || /^\d/.test(source.text.slice(start, offset))) return [];

  const tree = treeOf(file, limits);
  if (tree.comments.some(({ span }) => span.start < start && start < span.end)) return [];
  const around = definitionAt(tree, start);
  const beginning = head.slice(around?.span.start ?? start);
  if (around && "keyword" in around) {
    const whole = finished(beginning + Probe.NAME, limits.sourceDepth) ?? "";
    const { start: from, end: to } = around.span;
    file = { path, text: `${head.slice(0, from)}${whole}\n${file.text.slice(to)}` };
  }

  const probe = new Probe();
  const files = analysis.sources.map((other) => (other === source ? file : other));
  compile(files, limits, probe);
  const choices = [...probe.choices(), ...keywordChoices(beginning, limits.sourceDepth)];
  const itemAt = itemFinder(files, analysis);
  const range = source.rangeOf({ start, end: offset });
  const items = new Map<string, CompletionItem>();
  for (const choice of choices) {
    const newText = choice.kind === "label" ? `${choice.name}: ` : choice.name;
    if (choice.name === Probe.NAME || items.has(newText)) continue;
    items.set(newText, { ...describe(choice, itemAt(choice)), textEdit: { range, newText } });
  }
  return [...items.values()];
}

function definitionAt({ declarations, broken }: ParsedFile, offset: number) {
  return [...broken, ...declarations].find(({ span }) => span.start <= offset && offset < span.end);
}

/** The choices point into the texts that were compiled, which are not quite the editor's. */
function itemFinder(files: readonly { path: string; text: string }[], { limits }: Analysis) {
  const items = files.flatMap((file) => flatten(outlineOf(treeOf(file, limits).declarations)));
  const bySpan = new Map(items.map(([item]) => [item.nameSpan, item]));
  return ({ name, declared }: Choice) => {
    const item = declared && bySpan.get(declared);
    return item?.name === name ? item : undefined;
  };
}

function describe(
  { name, kind, type, expected }: Choice,
  item: OutlineItem | undefined,
): CompletionItem {
  const rank = expected ? 0 : kind === "value" || kind === "field" ? 1 : item ? 2 : 3;
  return {
    label: name,
    kind: item && kind !== "label" ? LOOKS[item.kind].completion : KINDS[kind ?? "value"],
    detail: type ? describeType(type) : item?.kind,
    documentation: item?.doc && { kind: MarkupKind.Markdown, value: item.doc },
    sortText: `${rank}${name}`,
  };
}
