import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { SetupError } from "./setup-error.js";

export interface PackFile {
  /** From the pack's folder, with `/` between the parts on every system. */
  path: string;
  text: string;
}

/** Every `.way` file in `dir` and below, in order of path. */
export async function readSources(dir: string): Promise<PackFile[]> {
  await requireFolder(dir);
  const sources: PackFile[] = [];
  for (const path of await findSources(dir, "", new Set())) {
    sources.push({ path, text: decode(await readFile(join(dir, path)), join(dir, path)) });
  }
  return sources;
}

/** As `readSources`, where an empty folder is a mistake: deploying one would remove everything. */
export async function requireSources(dir: string): Promise<PackFile[]> {
  const sources = await readSources(dir);
  if (sources.length === 0) throw new SetupError(`There are no .way files in ${dir}`);
  return sources;
}

export async function requireFolder(dir: string): Promise<void> {
  const found = await stat(dir).catch(() => undefined);
  if (!found) throw new SetupError(`There is no folder ${dir}`);
  if (!found.isDirectory())
    throw new SetupError(`${dir} is a file. Give the folder that holds it.`);
}

/** Dependencies, and what tools and editors hide behind a dot, are no part of a pack. */
export function isOutsidePack(name: string): boolean {
  return name === "node_modules" || name.startsWith(".");
}

async function findSources(dir: string, folder: string, visited: Set<string>): Promise<string[]> {
  // Links are followed, so one folder may be reached twice, or from inside itself.
  const location = await realpath(join(dir, folder));
  if (visited.has(location)) return [];
  visited.add(location);

  const paths: string[] = [];
  for (const name of (await readdir(location)).toSorted()) {
    if (isOutsidePack(name)) continue;
    const path = posix.join(folder, name);
    const found = await stat(join(location, name)).catch(() => undefined);
    if (found?.isDirectory()) paths.push(...(await findSources(dir, path, visited)));
    else if (isSourceName(name)) paths.push(path);
  }
  return paths;
}

export function isSourceName(name: string): boolean {
  return name.toLowerCase().endsWith(".way");
}

function decode(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new SetupError(`${file} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}
