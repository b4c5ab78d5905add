import {
  CodeActionKind,
  type Connection,
  MessageType,
  type ServerCapabilities,
  ShowMessageNotification,
  type TextDocumentIdentifier,
  type Position,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Limits } from "../../values/limits.js";
import type { Caret } from "./analysis.js";
import { complete } from "./completion.js";
import { diagnosticsOf } from "./diagnostics.js";
import { formatDocument } from "./formatting.js";
import { hover } from "./hover.js";
import { definitions, references } from "./navigation.js";
import { quickFixes } from "./quick-fixes.js";
import { prepareRename, rename } from "./rename.js";
import { LEGEND, semanticTokens } from "./semantic-tokens.js";
import { documentSymbols, workspaceSymbols } from "./symbols.js";
import { type Disk, Workspace } from "./workspace.js";

/** Long enough for the changes that are already on their way to be compiled as one. */
const SETTLE_MS = 10;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  completionProvider: { triggerCharacters: ["."] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  documentFormattingProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  semanticTokensProvider: { legend: LEGEND, full: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function serve(connection: Connection, disk: Disk, limits: Limits): void {
  const documents = new TextDocuments(TextDocument);
  const editor = { openDocuments: () => documents.all(), diskChanged: schedule, failed };
  const workspace = new Workspace(disk, editor, limits);
  /** What the editor was last told of each file. */
  const told = new Map<string, string>();
  let settling: NodeJS.Timeout | undefined;
  let publishing = Promise.resolve();

  function schedule(): void {
    clearTimeout(settling);
    settling = setTimeout(() => {
      publishing = publishing.then(publish).catch(failed);
    }, SETTLE_MS);
  }

  async function publish(): Promise<void> {
    const current = new Map((await workspace.all()).flatMap((pack) => [...diagnosticsOf(pack)]));
    const sending = [...new Set([...told.keys(), ...current.keys()])].map((uri) => {
      const [version, diagnostics] = [documents.get(uri)?.version, current.get(uri) ?? []];
      const news = JSON.stringify([version, diagnostics]);
      const isNews = told.get(uri) !== news;
      if (current.has(uri)) told.set(uri, news);
      else told.delete(uri);
      return isNews ? connection.sendDiagnostics({ uri, version, diagnostics }) : Promise.resolve();
    });
    await Promise.all(sending);
  }

  function failed(error: unknown): void {
    const message = `Waybill: ${error instanceof Error ? error.message : String(error)}`;
    void connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType.Error,
      message,
    });
  }

  connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
    workspace.changeFolders(workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []));
    connection.onInitialized(() => {
      if (!capabilities.workspace?.workspaceFolders) return;
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) =>
        workspace.changeFolders(
          added.map(({ uri }) => uri),
          removed.map(({ uri }) => uri),
        ),
      );
    });
    return { capabilities: CAPABILITIES, serverInfo: { name: "waybill" } };
  });
  connection.onDidChangeWatchedFiles(() => workspace.reread());
  documents.onDidChangeContent(schedule);
  // What was just saved may not have been noticed on disk yet.
  documents.onDidClose(() => workspace.reread());
  answerRequests(connection, workspace, limits);
  documents.listen(connection);
  connection.listen();
}

interface InDocument {
  textDocument: TextDocumentIdentifier;
  position?: Position;
}

function answerRequests(connection: Connection, workspace: Workspace, limits: Limits): void {
  async function at<Result>(
    { textDocument, position }: InDocument,
    answer: (cursor: Caret) => Result,
  ) {
    const found = await workspace.find(textDocument.uri);
    if (!found) return null;
    return answer({ ...found, offset: position ? found.source.document.offsetAt(position) : 0 });
  }

  connection.onCompletion((request) => at(request, complete));
  connection.onHover((request) => at(request, hover));
  connection.onDefinition((request) => at(request, definitions));
  connection.onReferences((request) =>
    at(request, (cursor) => references(cursor, request.context.includeDeclaration)),
  );
  connection.onPrepareRename((request) => at(request, prepareRename));
  connection.onRenameRequest((request) => at(request, (cursor) => rename(cursor, request.newName)));
  connection.onDocumentSymbol((request) =>
    at(request, ({ source }) => documentSymbols(source, limits)),
  );
  connection.onWorkspaceSymbol(async ({ query }) =>
    workspaceSymbols(await workspace.everySource(), query, limits),
  );
  connection.onDocumentFormatting((request) =>
    at(request, ({ source }) => formatDocument(source, limits)),
  );
  connection.onCodeAction((request) =>
    at(request, ({ analysis, source }) => quickFixes(analysis, source, request.range)),
  );
  connection.languages.semanticTokens.on(
    async (request) =>
      (await at(request, ({ analysis, source }) => semanticTokens(analysis, source))) ?? {
        data: [],
      },
  );
}
