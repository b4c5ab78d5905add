import { join } from "node:path";
import { createConnection } from "vscode-languageserver/node.js";
import { readLimits } from "../../app/limit-settings.js";
import { isSourceName, readSources } from "../../app/sources.js";
import { watchPack } from "../../app/watch.js";
import { serve } from "../../authoring/lsp/server.js";
import type { Disk } from "../../authoring/lsp/workspace.js";

const DISK: Disk = {
  isSourceName,
  read: readSources,
  watch(folder, changed, failed) {
    // Code counts too, since a configuration marks the folder of a pack.
    const saved = () => Promise.resolve(changed());
    const watchers = { codeSaved: saved, definitionsSaved: saved, failed };
    return watchPack(folder, join(folder, ".waybill"), watchers);
  },
};

export function run(): void {
  serve(createConnection(process.stdin, process.stdout), DISK, readLimits());
}
