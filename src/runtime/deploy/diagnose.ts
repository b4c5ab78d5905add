import type { Span } from "../../../grammar/syntax/span.js";
import type { DefinitionSource, SourceFile } from "../../compiler/compilation.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import { Reporter } from "../../compiler/reporter.js";
import { findShape } from "../../ir/catalog.js";
import { hashOf } from "../../ir/hash.js";
import type { Release } from "../../ir/release.js";
import type { Type } from "../../values/type.js";
import type { Objection } from "./objections.js";
import { wordObjection } from "./wording.js";

type Text = Pick<Release, "program"> & { readonly sources: readonly DefinitionSource[] };

/** One for each thing to put right, however many have the same objection. */
export function diagnose(
  objections: readonly Objection[],
  files: readonly SourceFile[],
  next: Text,
  current: Text,
): Diagnostic[] {
  const report = new Reporter(files);
  const reported = new Set<string>();
  for (const objection of objections) {
    const { subject, problem } = objection;
    const key = hashOf([subject.name, problem.path, "member" in problem && problem.member]);
    if (reported.has(key)) continue;
    reported.add(key);
    // What has been removed is reported at the top of the file that it was in.
    const formerFile = { path: locate(objection, current)?.path ?? "", start: 0, end: 0 };
    const { code, message, hint } = wordObjection(objection);
    report.error(code, locate(objection, next) ?? formerFile, message, hint);
  }
  return report.diagnostics();
}

/** The innermost field on the path that the text still has, or else the definition. */
function locate({ subject, problem }: Objection, { program, sources }: Text): Span | undefined {
  const sourceOf = (name: string) => sources.find((it) => it.name === name && it.kind !== "role");
  let place = sourceOf(subject.name)?.span;
  let record: string | undefined = subject.name;
  for (const name of problem.cause === "key" ? [] : problem.path) {
    if (record === undefined) break;
    const source = sourceOf(record);
    place = source?.parts.find((part) => part.name === name)?.span ?? source?.span ?? place;
    record = recordIn(findShape(program, record)?.fields.find((it) => it.name === name)?.type);
  }
  return place;
}

function recordIn(type: Type | undefined): string | undefined {
  if (type?.kind === "list") return recordIn(type.item);
  if (type?.kind === "optional") return recordIn(type.inner);
  return type?.kind === "record" ? type.name : undefined;
}
