// The language server, from a keystroke to its answer, in a folder of copies of the shipment pack.
// With --large, also at ten times the size.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node.js";
import { copiesOfPack } from "../language/copies.mjs";
import { median, printTable } from "../report.mjs";

const MAIN = join(import.meta.dirname, "../../dist/src/cli/main.js");
const KEYSTROKES = 20;

async function measure(folder, texts) {
  texts.forEach((text, index) => writeFileSync(join(folder, `${index}.way`), text));
  const server = spawn(process.execPath, [MAIN, "lsp", "--stdio"]);
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const uri = pathToFileURL(join(folder, "0.way")).href;
  let [version, answered] = [0, undefined];
  connection.onNotification("textDocument/publishDiagnostics", (told) => {
    if (told.uri === uri && told.version === version) answered(told.diagnostics);
  });
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });

  /** Each text has a new error, which the answer must name. */
  async function type(method) {
    version += 1;
    const text = `type Typed { field: Missing${version} }\n${texts[0]}`;
    const textDocument = { uri, languageId: "waybill", version, text };
    const answer = new Promise((resolve) => (answered = resolve));
    await connection.sendNotification(method, { textDocument, contentChanges: [{ text }] });
    const [{ message }] = await answer;
    if (!message.includes(`Missing${version}`)) throw new Error(`A stale answer: ${message}`);
  }

  const opening = await timed(() => type("textDocument/didOpen"));
  const [diagnostics, completions] = [[], []];
  const cursor = { textDocument: { uri }, position: { line: 0, character: 22 } };
  for (let count = 0; count < KEYSTROKES; count += 1) {
    diagnostics.push(await timed(() => type("textDocument/didChange")));
    completions.push(await timed(() => connection.sendRequest("textDocument/completion", cursor)));
  }
  connection.dispose();
  server.kill();
  return {
    lines: texts.join("\n").split("\n").length,
    files: texts.length,
    "opening, ms": opening,
    "diagnostics, median": median(diagnostics),
    "diagnostics, slowest": Math.max(...diagnostics),
    "completion, median": median(completions),
  };
}

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

const sizes = process.argv.includes("--large") ? [5000, 50_000] : [5000];
const rows = [];
for (const lines of sizes) {
  const folder = mkdtempSync(join(tmpdir(), "waybill-bench-"));
  try {
    rows.push(await measure(folder, copiesOfPack(lines)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
printTable(rows);
