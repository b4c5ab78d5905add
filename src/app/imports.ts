import { EventEmitter } from "node:events";
import { isAbsolute, sep } from "node:path";

/** The user's files that a configuration has imported, wherever they are. */
export class Imports extends EventEmitter<{ added: [file: string] }> {
  readonly files = new Set<string>();

  add(file: string): void {
    if (this.files.has(file) || !isAbsolute(file) || file.split(sep).includes("node_modules"))
      return;
    this.files.add(file);
    this.emit("added", file);
  }
}
