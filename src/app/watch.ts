import { basename, resolve } from "node:path";
import { watch } from "chokidar";
import { isSampleName } from "../compiler/check/definitions/table.js";
import { Imports } from "./imports.js";
import { isOutsidePack, isSourceName } from "./sources.js";

export interface Watchers {
  /** Neither may reject. They never run at the same time. */
  codeSaved(): Promise<void>;
  definitionsSaved(): Promise<void>;
  failed(error: unknown): void;
}

const CODE = /\.[cm]?[jt]s$/;
/** An editor saves in several steps, and git changes many files at once. */
const SETTLE_MS = 100;

/** Watches a pack but for its `data` folder, and its imports. Gives the function that stops it. */
export async function watchPack(dir: string, data: string, on: Watchers, imports = new Imports()) {
  const [root, dataFolder] = [resolve(dir), resolve(data, "postgres")];
  const watcher = watch([root, ...imports.files], {
    ignoreInitial: true,
    ignored: (path, found) =>
      path !== root &&
      !imports.files.has(path) &&
      (path === dataFolder ||
        isOutsidePack(basename(path)) ||
        (found?.isFile() === true && !isDefinitions(path) && !CODE.test(path))),
  });
  const saved = new Set<string>();
  let settling: NodeJS.Timeout | undefined;
  let reacting = Promise.resolve();

  async function react(): Promise<void> {
    const paths = [...saved];
    saved.clear();
    // Handlers first, so that a new skill is never deployed ahead of its handler.
    if (paths.some((path) => CODE.test(path) || imports.files.has(path))) await on.codeSaved();
    if (paths.some(isDefinitions)) await on.definitionsSaved();
  }

  const follow = (file: string) => watcher.add(file);
  imports.on("added", follow);
  watcher.on("error", (error) => on.failed(error));
  watcher.on("all", (_event, path) => {
    saved.add(path);
    clearTimeout(settling);
    settling = setTimeout(() => {
      reacting = reacting.then(react);
    }, SETTLE_MS);
  });
  await new Promise<void>((ready) => watcher.once("ready", ready));

  return async () => {
    imports.off("added", follow);
    await watcher.close();
    clearTimeout(settling);
    await reacting;
  };
}

function isDefinitions(path: string): boolean {
  return isSourceName(path) || isSampleName(path);
}
