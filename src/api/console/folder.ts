import type { Compilation, SourceFile } from "../../compiler/compilation.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import type { TableSource } from "../../rules/tables/table-version.js";
import type { Limits } from "../../values/limits.js";
import type { Context } from "../context.js";

export interface SourceEdit extends SourceFile {
  /** What the file held when the editing began. */
  readonly replacing: string;
}

/** The folder that `dev` deploys from. */
export interface Folder {
  /** No other tenant is told of it. */
  readonly tenant: string;
  read(): Promise<SourceFile[]>;
  /** Those that a draft of its files names. */
  readSamples(
    files: readonly SourceFile[],
    compilation: Compilation,
    limits: Limits,
  ): Promise<{ samples: TableSource; diagnostics: readonly Diagnostic[] }>;
  /** Rewrites some of its `.way` files: all of them, or none. Throws a `Refusal`. */
  save(edits: readonly SourceEdit[]): Promise<void>;
}

/** Undefined unless `dev` deploys the caller's tenant. */
export function folderOf({ folder, access }: Context): Folder | undefined {
  return folder?.tenant === access.tenant ? folder : undefined;
}
