import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Config } from "../executors/config.js";
import { SetupError } from "./setup-error.js";

const CONFIG_FILES = ["waybill.config.ts", "waybill.config.mjs"];
const ESM_HINT = '\nPut a package.json with { "type": "module" } beside it.';

/**
 * The configuration in `dir`, or an empty one. With `fresh`, it and all that it imports are read
 * again, even if this process has loaded them before.
 */
export async function loadConfig(dir: string, { fresh = false } = {}): Promise<Config> {
  const [file, rival] = CONFIG_FILES.map((name) => join(dir, name)).filter(existsSync);
  if (file === undefined) return {};
  if (rival !== undefined) throw new SetupError(`There are both ${file} and ${rival}. Keep one.`);

  const exported = await importDefault(file, fresh).catch((cause: unknown) => {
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

async function importDefault(file: string, fresh: boolean): Promise<unknown> {
  const url = pathToFileURL(resolve(file)).href;
  if (file.endsWith(".mjs") && !fresh) return ((await import(url)) as Module).default;

  const { tsImport } = await import("tsx/esm/api");
  const { default: exported } = (await tsImport(url, import.meta.url)) as Module;
  // Outside a package of "type": "module", tsx makes the file CommonJS, which nests its exports.
  return exported?.__esModule ? exported.default : exported;
}
