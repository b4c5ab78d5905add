import { readdirSync } from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";

const CONFIGURATION = /^waybill\.config\.(ts|mjs)$/;

/** Finds the folder of a file's pack. It remembers what it saw, so make a new one after a change. */
export class PackRoots {
  private readonly listings = new Map<string, string[]>();

  constructor(
    private readonly workspaceFolders: readonly string[],
    private readonly isSourceName: (name: string) => boolean,
  ) {}

  /** The nearest folder with a configuration, or else the workspace's highest with a source. */
  of(file: string): string {
    let root = dirname(file);
    for (let folder = root; ; folder = dirname(folder)) {
      const names = this.list(folder);
      if (names.some((name) => CONFIGURATION.test(name))) return folder;
      const isInWorkspace = this.workspaceFolders.some((top) => isWithin(folder, top));
      if (isInWorkspace && names.some(this.isSourceName)) root = folder;
      if (folder === dirname(folder)) return root;
    }
  }

  private list(folder: string): string[] {
    let names = this.listings.get(folder);
    try {
      names ??= readdirSync(folder);
    } catch {
      // A folder that is not saved yet, or that is not ours to read, marks no pack.
      names = [];
    }
    this.listings.set(folder, names);
    return names;
  }
}

function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}
