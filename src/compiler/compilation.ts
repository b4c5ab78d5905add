import type { Name, Span } from "../../grammar/syntax/span.js";
import type { Definition, Program } from "../ir/definition.js";
import type { Scenario } from "../ir/scenario.js";
import type { Type } from "../values/type.js";
import type { Diagnostic } from "./diagnostic.js";

export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

export interface Compilation {
  /** Null if any diagnostic is an error. */
  readonly program: Program | null;
  /** To be run only if there is a program. */
  readonly scenarios: readonly Scenario[];
  readonly samples: readonly SampleFile[];
  /** In order of path and position. */
  readonly diagnostics: readonly Diagnostic[];
  readonly sources: readonly DefinitionSource[];
  readonly references: readonly Reference[];
  readonly typedNames: readonly TypedName[];
  readonly fixes: ReadonlyMap<Diagnostic, Fix>;
}

/** The file that a table's `sample` names. It is no part of a program. */
export interface SampleFile {
  readonly table: string;
  /** From the pack's folder. */
  readonly path: string;
  readonly span: Span;
}

/** What the IR leaves out, so that layout and comments change no version. */
export interface DefinitionSource {
  readonly kind: Definition["kind"] | "const";
  readonly name: string;
  readonly path: string;
  readonly span: Span;
  readonly text: string;
  readonly doc: string | undefined;
  readonly parts: readonly PartSource[];
}

export interface PartSource {
  /** The field of an outcome is named `OUTCOME.field`. */
  readonly kind: "field" | "member" | "parameter" | "outcome" | "step" | "rule";
  readonly name: string;
  /** Of its name. */
  readonly span: Span;
  readonly doc: string | undefined;
}

/** A name whose type no declaration gives: a step, a `let`, a narrowed fact, a built-in value. */
export interface TypedName extends Name {
  readonly type: Type;
  readonly builtIn: boolean;
}

/** How an editor can put a diagnostic right. `definition` is the span of a name. */
export type Fix =
  | { readonly kind: "replace"; readonly text: string }
  | { readonly kind: "grant"; readonly definition: Span; readonly clause: string }
  | { readonly kind: "row"; readonly definition: Span; readonly cells: () => readonly string[] };

/** A use of a name, for an editor's hovers and jumps. */
export interface Reference {
  readonly span: Span;
  /** The name in its declaration. */
  readonly declared: Span;
  /** If it names a value. */
  readonly type?: Type;
}
