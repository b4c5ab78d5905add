import { basename, resolve } from "node:path";
import { watch } from "chokidar";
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

/** Watches a pack, apart from its `data` folder, and gives the function that stops watching. */
export async function watchPack(dir: string, data: string, on: Watchers) {
  const [root, dataFolder] = [resolve(dir), resolve(data, "postgres")];
  const watcher = watch(root, {
    ignoreInitial: true,
    ignored: (path, found) =>
      path !== root &&
      (path === dataFolder ||
        isOutsidePack(basename(path)) ||
        (found?.isFile() === true && !isSourceName(path) && !CODE.test(path))),
  });
  const saved = new Set<string>();
  let settling: NodeJS.Timeout | undefined;
  let reacting = Promise.resolve();

  async function react(): Promise<void> {
    const paths = [...saved];
    saved.clear();
    // Handlers first, so that a new skill is never deployed ahead of its handler.
    if (paths.some((path) => CODE.test(path))) await on.codeSaved();
    if (paths.some(isSourceName)) await on.definitionsSaved();
  }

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
    await watcher.close();
    clearTimeout(settling);
    await reacting;
  };
}
