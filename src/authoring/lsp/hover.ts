import { type Hover, MarkupKind } from "vscode-languageserver";
import { describeType } from "../../values/describe-type.js";
import type { Analysis, Caret } from "./analysis.js";
import { declarationOf, type Occurrence } from "./name-index.js";

const MOST_LINES = 30;

export function hover({ analysis, source, offset }: Caret): Hover | null {
  const name = analysis.names.at(source.path, offset);
  const signature = name && signatureOf(name, analysis);
  if (!name || !signature) return null;
  const { item, parent } = declarationOf(name);
  // Longer than any run of backticks in the source, which therefore stays text.
  let fence = "```";
  while (signature.includes(fence)) fence += fence;
  const paragraphs = [
    `${fence}waybill\n${signature}\n${fence}`,
    item?.doc,
    item && parent && `*${item.kind}* of ${parent.kind} \`${parent.name}\``,
  ];
  const value = paragraphs.filter(Boolean).join("\n\n");
  return { contents: { kind: MarkupKind.Markdown, value }, range: source.rangeOf(name.span) };
}

/** A value has the type that it has at this very place, where it may be known not to be null. */
function signatureOf(name: Occurrence, analysis: Analysis): string | undefined {
  const declaration = declarationOf(name);
  const type = name.type ?? declaration.type;
  const { item } = declaration;
  const declaresType = name === declaration && item && item.heading.end > name.span.end;
  if (type && !declaresType) {
    return `${analysis.textOf(name.span)}: ${describeType(type)}`;
  }
  if (!item) return undefined;
  const lines = analysis
    .textOf(item.heading)
    .trimEnd()
    .split(/\r\n?|\n/);
  return [...lines.slice(0, MOST_LINES), ...(lines.length > MOST_LINES ? ["…"] : [])].join("\n");
}
