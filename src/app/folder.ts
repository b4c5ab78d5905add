import { readFile, realpath } from "node:fs/promises";
import { join, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Folder, SourceEdit } from "../api/console/folder.js";
import { Refusal } from "../values/refusal.js";
import { LOCAL } from "./local.js";
import { readSamples } from "./samples.js";
import { isSourceName, readSources, type PackFile } from "./sources.js";

export interface OpenFolder extends Folder {
  /** What `work` reads has all of a save or none of it. */
  betweenSaves<Result>(work: () => Promise<Result>): Promise<Result>;
}

export function openFolder(dir: string): OpenFolder {
  let earlier: Promise<unknown> = Promise.resolve();
  function betweenSaves<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = earlier.then(work);
    earlier = done.catch(() => {});
    return done;
  }
  return {
    tenant: LOCAL.tenant,
    betweenSaves,
    read: () => betweenSaves(() => readSources(dir)),
    readSamples: (...draft) => readSamples(dir, ...draft),
    save: (edits) => betweenSaves(() => rewrite(dir, edits)),
  };
}

async function rewrite(dir: string, edits: readonly SourceEdit[]): Promise<void> {
  const sources = await readSources(dir);
  const checked = [];
  for (const edit of edits) checked.push({ ...edit, target: await targetOf(dir, sources, edit) });
  const written: Written[] = [];
  for (const { path, target, text } of checked) {
    try {
      const before = await readFile(target);
      await writeFileAtomic(target, text);
      written.push({ path, target, before });
    } catch (error) {
      const why = (error as NodeJS.ErrnoException).code ?? String(error);
      const left = await putBack(written);
      const outcome =
        left.length === 0 ? "no file was changed" : `only these were saved: ${left.join(", ")}`;
      throw new Refusal("CONFLICT", `${path} could not be written (${why}), so ${outcome}`);
    }
  }
}

interface Written {
  readonly path: string;
  readonly target: string;
  readonly before: Buffer;
}

/** Gives the paths of those for which that fails too. */
async function putBack(written: readonly Written[]): Promise<string[]> {
  const results = await Promise.allSettled(
    written.map(({ target, before }) => writeFileAtomic(target, before)),
  );
  return written.filter((_, at) => results[at]!.status === "rejected").map(({ path }) => path);
}

/** The caller's path is only ever compared with those that the folder was found to have. */
async function targetOf(dir: string, sources: PackFile[], { path, replacing }: SourceEdit) {
  const current = sources.find((file) => file.path === path);
  if (!current) throw new Refusal("NOT_FOUND", `the folder has no .way file ${path}`, ["path"]);
  const target = await realpath(join(dir, current.path));
  if (!target.startsWith(join(await realpath(dir), sep)) || !isSourceName(target)) {
    const message = `${path} is a link to something other than a .way file in the folder`;
    throw new Refusal("FORBIDDEN", message, ["path"]);
  }
  if (current.text !== replacing) {
    throw new Refusal("CONFLICT", `${path} has changed in the folder since it was opened`);
  }
  return target;
}
