const { existsSync } = require("node:fs");
const path = require("node:path");
const { workspace } = require("vscode");
const { LanguageClient, TransportKind } = require("vscode-languageclient/node");

const INSTALLED = "node_modules/waybill/dist/src/cli/main.js";

let client;

/** The workspace's own copy comes before the PATH's, so that the editor agrees with its CI. */
function findServer() {
  const command = workspace.getConfiguration("waybill").get("command");
  const installed = (workspace.workspaceFolders ?? [])
    .map((folder) => path.join(folder.uri.fsPath, INSTALLED))
    .find((file) => existsSync(file));
  const program = installed && !command ? { module: installed } : { command: command || "waybill" };
  // For this transport the client adds `--stdio` itself.
  return { ...program, args: ["lsp"], transport: TransportKind.stdio };
}

exports.activate = () => {
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "waybill" }));
  client = new LanguageClient("waybill", "Waybill", findServer(), { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
