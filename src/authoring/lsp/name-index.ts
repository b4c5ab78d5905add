import type { Span } from "../../../grammar/syntax/span.js";
import { treeOf } from "../../compiler/read-files.js";
import type { Type } from "../../values/type.js";
import type { Analysis } from "./analysis.js";
import { flatten, type OutlineItem, outlineOf } from "./outline.js";

/** One place where a name is written. */
export interface Occurrence {
  readonly span: Span;
  /** The declarations that it uses: several where a role names a fact that several cases have. */
  readonly uses: Occurrence[];
  readonly usedBy: Occurrence[];
  /** If it declares more than a local value. */
  item?: OutlineItem;
  parent?: OutlineItem | undefined;
  type?: Type | undefined;
  /** It is a value that no file declares, such as `it` or `post.text`. */
  builtIn?: boolean;
}

/** The compiler's references, by place and in both directions. */
export class NameIndex {
  private readonly byPath = new Map<string, Map<number, Occurrence>>();

  constructor(analysis: Analysis) {
    const textOf = (span: Span) => analysis.textOf(span).normalize();
    for (const source of analysis.sources) {
      const { declarations } = treeOf(source, analysis.limits);
      for (const [item, parent] of flatten(outlineOf(declarations))) {
        if (item.kind === "scenario" || item.kind === "begin") continue;
        Object.assign(this.add(item.nameSpan), { item, parent });
      }
    }
    // `it` and `result` are bound at the name of what supplies them, and are not that name.
    for (const { text, span, type, builtIn } of analysis.compilation.typedNames) {
      if (textOf(span) !== text) continue;
      const name = this.add(span);
      name.type = type;
      name.builtIn ||= builtIn;
    }
    for (const { span, declared, type } of analysis.compilation.references) {
      const use = this.add(span);
      use.type ??= type;
      use.builtIn = textOf(span) !== textOf(declared);
      if (use.builtIn) continue;
      const declaration = this.add(declared);
      use.uses.push(declaration);
      declaration.usedBy.push(use);
    }
  }

  /** A cursor just after a name is still on it. */
  at(path: string, offset: number): Occurrence | undefined {
    return this.in(path).findLast(({ span }) => span.start <= offset && offset <= span.end);
  }

  startingAt({ path, start }: Span): Occurrence | undefined {
    return this.byPath.get(path)?.get(start);
  }

  /** In written order. */
  in(path: string): Occurrence[] {
    const all = [...(this.byPath.get(path)?.values() ?? [])];
    return all.sort((left, right) => left.span.start - right.span.start);
  }

  private add(span: Span): Occurrence {
    const inFile = this.byPath.get(span.path) ?? new Map<number, Occurrence>();
    const occurrence = inFile.get(span.start) ?? { span, uses: [], usedBy: [] };
    this.byPath.set(span.path, inFile.set(span.start, occurrence));
    return occurrence;
  }
}

/** A message's key field both declares a field and uses its case's. */
export function declarationOf(occurrence: Occurrence): Occurrence {
  return occurrence.item ? occurrence : (occurrence.uses[0] ?? occurrence);
}

/** All that must be spelt the same as this one. */
export function namesakesOf(occurrence: Occurrence): Occurrence[] {
  const found = new Set([occurrence]);
  for (const { uses, usedBy } of found) for (const other of [...uses, ...usedBy]) found.add(other);
  return [...found].sort(
    ({ span: left }, { span: right }) =>
      left.path.localeCompare(right.path, "en") || left.start - right.start,
  );
}
