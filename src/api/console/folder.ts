import type { SourceFile } from "../../compiler/compilation.js";

/** The folder that `dev` deploys from. */
export interface Folder {
  /** No other tenant is told of it. */
  readonly tenant: string;
  read(): Promise<SourceFile[]>;
  /** Rewrites one of its `.way` files, if that still holds `replacing`. Throws a `Refusal`. */
  save(file: SourceFile, replacing: string): Promise<void>;
}
