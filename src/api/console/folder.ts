import type { SourceFile } from "../../compiler/compilation.js";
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
  /** Rewrites some of its `.way` files: all of them, or none. Throws a `Refusal`. */
  save(edits: readonly SourceEdit[]): Promise<void>;
}

/** Undefined unless `dev` deploys the caller's tenant. */
export function folderOf({ folder, access }: Context): Folder | undefined {
  return folder?.tenant === access.tenant ? folder : undefined;
}
