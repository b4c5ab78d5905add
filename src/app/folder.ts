import { realpath } from "node:fs/promises";
import { join, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Folder } from "../api/console/folder.js";
import { Refusal } from "../values/refusal.js";
import { LOCAL } from "./local.js";
import { isSourceName, readSources } from "./sources.js";

export function openFolder(dir: string): Folder {
  let saving: Promise<unknown> = Promise.resolve();
  return {
    tenant: LOCAL.tenant,
    read: () => readSources(dir),
    save({ path, text }, replacing) {
      // One at a time, so that of two saves over the same text only the first is accepted.
      const saved = saving.then(() => rewrite(dir, path, text, replacing));
      saving = saved.catch(() => {});
      return saved;
    },
  };
}

/** The caller's path is only ever compared with those that the folder was found to have. */
async function rewrite(dir: string, path: string, text: string, replacing: string): Promise<void> {
  const current = (await readSources(dir)).find((file) => file.path === path);
  if (!current) throw new Refusal("NOT_FOUND", "the folder has no such .way file", ["path"]);
  const target = await realpath(join(dir, current.path));
  if (!target.startsWith(join(await realpath(dir), sep)) || !isSourceName(target)) {
    const message = `${path} is a link to something other than a .way file in the folder`;
    throw new Refusal("FORBIDDEN", message, ["path"]);
  }
  if (current.text !== replacing) {
    throw new Refusal("CONFLICT", `${path} has changed in the folder since it was opened`);
  }
  await writeFileAtomic(target, text);
}
