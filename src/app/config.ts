import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Config } from "../executors/config.js";
import type { Imports } from "./imports.js";
import { SetupError } from "./setup-error.js";

const CONFIG_FILES = ["waybill.config.ts", "waybill.config.mjs"];
const ESM_HINT = '\nPut a package.json with { "type": "module" } beside it.';

/**
 * The configuration in `dir`, or an empty one. With `imports`, it and all that it imports are read
 * again, even if this process has loaded them before, and are noted there.
 */
export async function loadConfig(dir: string, imports?: Imports): Promise<Config> {
  const [file, rival] = CONFIG_FILES.map((name) => join(dir, name)).filter(existsSync);
  if (file === undefined) return {};
  if (rival !== undefined) throw new SetupError(`There are both ${file} and ${rival}. Keep one.`);

  const exported = await importDefault(file, imports).catch((cause: unknown) => {
    const reason = String(cause);
    const hint = reason.includes("Top-level await") ? ESM_HINT : "";
    throw new SetupError(`${file} could not be loaded: ${reason}${hint}`, { cause });
  });
  const { checkConfig } = await import("./config-schema.js");
  return checkConfig(exported, file);
}

interface Module {
  default?: { __esModule?: boolean; default?: unknown };
}

async function importDefault(file: string, imports: Imports | undefined): Promise<unknown> {
  const url = pathToFileURL(resolve(file)).href;
  if (file.endsWith(".mjs") && !imports) return ((await import(url)) as Module).default;

  const { tsImport } = await import("tsx/esm/api");
  // tsx renews ES modules, and tells of them. CommonJS and its JSON are in a cache of their own.
  const { cache } = createRequire(import.meta.url);
  for (const earlier of imports?.files ?? []) delete cache[earlier];
  const known = new Set(Object.keys(cache));
  const onImport = (url: string) => url.startsWith("file:") && imports?.add(fileURLToPath(url));
  const loading = tsImport(url, { parentURL: import.meta.url, onImport }).finally(() => {
    for (const name of Object.keys(cache)) if (!known.has(name)) imports?.add(name.split("?")[0]!);
  });
  const { default: exported } = (await loading) as Module;
  // Outside a package of "type": "module", tsx makes the file CommonJS, which nests its exports.
  return exported?.__esModule ? exported.default : exported;
}
