import type { Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { SourceFile } from "../../compiler/compilation.js";

/** One text of one file. It never changes, so the compiler keeps its syntax tree. */
export class SourceDocument implements SourceFile {
  readonly document: TextDocument;

  constructor(
    readonly uri: string,
    /** From the pack's folder. */
    readonly path: string,
    readonly text: string,
  ) {
    this.document = TextDocument.create(uri, "waybill", 0, text);
  }

  rangeOf({ start, end }: { readonly start: number; readonly end: number }): Range {
    return { start: this.document.positionAt(start), end: this.document.positionAt(end) };
  }
}
