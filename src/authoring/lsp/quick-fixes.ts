import {
  type CodeAction,
  CodeActionKind,
  type Range,
  type WorkspaceEdit,
} from "vscode-languageserver";
import type { Definition } from "../../../grammar/syntax/definition.js";
import type { Span } from "../../../grammar/syntax/span.js";
import type { Fix } from "../../compiler/compilation.js";
import { treeOf } from "../../compiler/read-files.js";
import { format } from "../format/format.js";
import type { Analysis } from "./analysis.js";
import { show } from "./diagnostics.js";
import type { SourceDocument } from "./source.js";

/** It does not compile, so that a new row cannot be deployed with a result that nobody chose. */
const UNDECIDED = "TODO";

export function quickFixes(analysis: Analysis, source: SourceDocument, range: Range): CodeAction[] {
  const offsetOf = (position: Range["start"]) => source.document.offsetAt(position);
  return [...analysis.compilation.fixes].flatMap(([diagnostic, fix]) => {
    if (diagnostic.path !== source.path) return [];
    const shown = show(diagnostic, source);
    const [start, end] = [offsetOf(shown.range.start), offsetOf(shown.range.end)];
    if (end < offsetOf(range.start) || start > offsetOf(range.end)) return [];
    const action = actionOf(fix, { path: source.path, start, end }, analysis);
    return [{ ...action, kind: CodeActionKind.QuickFix, diagnostics: [shown] }];
  });
}

function actionOf(fix: Fix, reported: Span, analysis: Analysis): CodeAction {
  if (fix.kind === "replace") {
    const edit = replace(reported, fix.text, analysis);
    return { title: `Change to \`${fix.text}\``, isPreferred: true, edit };
  }
  const node = treeOf(analysis.sourceOf(fix.definition), analysis.limits).declarations.find(
    (one) => one.kind !== "scenario" && one.name.span.start === fix.definition.start,
  ) as Definition;
  if (fix.kind === "row") {
    const row = `when ${fix.cells().join(" | ")}`;
    const edit = append(node, `${row} then ${UNDECIDED}`, analysis);
    return { title: `Add the row \`${row}\``, edit };
  }
  const title = `Add \`${fix.clause}\` to role ${node.name.text}`;
  return { title, edit: grant(node, fix.clause, analysis) };
}

function grant(role: Definition, clause: string, analysis: Analysis): WorkspaceEdit {
  const [word, granted] = clause.split(" ");
  const existing = "clauses" in role && role.clauses.findLast(({ kind }) => kind === word);
  if (!existing || !("names" in existing)) return append(role, clause, analysis);
  return replace({ ...existing.span, start: existing.span.end }, `, ${granted}`, analysis);
}

/** Adds a last line to a definition's body, and lays the definition out again. */
function append(node: Definition, line: string, analysis: Analysis): WorkspaceEdit {
  const source = analysis.sourceOf(node.span);
  const before = analysis.textOf(node.span);
  const opened = before.endsWith("}") ? before.slice(0, -1).trimEnd() : `${before} {`;
  const text = `${opened}\n  ${line}\n}`;
  const laidOut = format({ path: source.path, text }, analysis.limits).text ?? text;
  const lineEnd = /\r\n?|\n/.exec(source.text)?.[0] ?? "\n";
  return replace(node.span, laidOut.trimEnd().replace(/\r?\n/g, lineEnd), analysis);
}

function replace(span: Span, newText: string, analysis: Analysis): WorkspaceEdit {
  const { uri, range } = analysis.locationOf(span);
  return { changes: { [uri]: [{ range, newText }] } };
}
