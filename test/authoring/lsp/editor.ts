import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { createProtocolConnection } from "vscode-languageserver/node.js";
import { spawnWaybill } from "../../support/cli.js";
import { folderWith } from "../../support/folder.js";
import { until } from "../../support/until.js";

/** `waybill lsp` as an editor sees it, with one workspace folder that holds `files`. */
export async function startEditor(files: Record<string, string | Uint8Array>) {
  const folder = folderWith(files);
  const child = spawnWaybill(["lsp", "--stdio"]);
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const uriOf = (path) => (path.includes(":") ? path : pathToFileURL(join(folder, path)).href);
  const pathOf = (uri) => (uri.startsWith("file:") ? relative(folder, fileURLToPath(uri)) : uri);
  const open = new Map();
  const published = new Map();
  const messages = [];
  let version = 0;
  connection.onNotification("textDocument/publishDiagnostics", (told) => {
    published.set(pathOf(told.uri), told);
  });
  connection.onNotification("window/showMessage", ({ message }) => void messages.push(message));
  connection.listen();
  const { capabilities } = await connection.sendRequest("initialize", {
    processId: null,
    rootUri: pathToFileURL(folder).href,
    capabilities: {},
  });
  await connection.sendNotification("initialized", {});

  const documentOf = (path) =>
    open.get(path) ?? TextDocument.create("", "", 0, readFileSync(join(folder, path), "utf8"));
  const textAt = ({ uri, range }) => documentOf(pathOf(uri)).getText(range);

  /** Opens or changes a document. `¦` marks the cursor. Gives what a request there starts with. */
  async function type(path, marked = readFileSync(join(folder, path), "utf8")) {
    const [uri, text] = [uriOf(path), marked.replace("¦", "")];
    const textDocument = { uri, languageId: "waybill", version: ++version, text };
    const method = open.has(path) ? "textDocument/didChange" : "textDocument/didOpen";
    open.set(path, TextDocument.create(uri, "waybill", version, text));
    await connection.sendNotification(method, { textDocument, contentChanges: [{ text }] });
    return { textDocument: { uri }, position: open.get(path).positionAt(marked.indexOf("¦")) };
  }

  /** Each as `code «underlined text»`, once they are for the text as it now stands. */
  async function problems(path) {
    await until(
      () => published.has(path) && published.get(path).version === open.get(path)?.version,
    );
    const { uri, diagnostics } = published.get(path);
    return diagnostics.map(({ code, range }) => `${code} «${textAt({ uri, range })}»`);
  }

  return {
    folder,
    capabilities,
    connection,
    published,
    messages,
    uriOf,
    type,
    problems,
    async ask(method, path, marked?, more = {}) {
      const where = await type(path, marked);
      return connection.sendRequest(`textDocument/${method}`, { ...where, ...more });
    },
    async close(path) {
      open.delete(path);
      const textDocument = { uri: uriOf(path) };
      await connection.sendNotification("textDocument/didClose", { textDocument });
    },
    /** `path:line «text»` */
    show: (place) => `${pathOf(place.uri)}:${place.range.start.line + 1} «${textAt(place)}»`,
    /** The texts that an edit would leave, by path. */
    applied: ({ changes }) =>
      Object.fromEntries(
        Object.entries(changes).map(([uri, edits]) => [
          pathOf(uri),
          TextDocument.applyEdits(documentOf(pathOf(uri)), edits),
        ]),
      ),
    async stop() {
      await connection.sendRequest("shutdown");
      const exited = once(child, "exit");
      await connection.sendNotification("exit");
      const [status] = await exited;
      connection.dispose();
      return status;
    },
  };
}
