import type { Location } from "vscode-languageserver";
import type { Span } from "../../../grammar/syntax/span.js";
import type { Compilation } from "../../compiler/compilation.js";
import { compile } from "../../compiler/compile.js";
import type { Limits } from "../../values/limits.js";
import { NameIndex } from "./name-index.js";
import type { SourceDocument } from "./source.js";

/** What is known of a pack as it stands. Each part is worked out when it is first asked for. */
export class Analysis {
  readonly byPath: ReadonlyMap<string, SourceDocument>;
  private compiled: Compilation | undefined;
  private indexed: NameIndex | undefined;

  constructor(
    readonly sources: readonly SourceDocument[],
    readonly limits: Limits,
  ) {
    this.byPath = new Map(sources.map((source) => [source.path, source]));
  }

  get compilation(): Compilation {
    return (this.compiled ??= compile(this.sources, this.limits));
  }

  get names(): NameIndex {
    return (this.indexed ??= new NameIndex(this));
  }

  sourceOf({ path }: Span): SourceDocument {
    return this.byPath.get(path)!;
  }

  textOf(span: Span): string {
    return this.sourceOf(span).text.slice(span.start, span.end);
  }

  locationOf(span: Span): Location {
    const source = this.sourceOf(span);
    return { uri: source.uri, range: source.rangeOf(span) };
  }
}

/** Where a request points. */
export interface Caret {
  readonly analysis: Analysis;
  readonly source: SourceDocument;
  readonly offset: number;
}
