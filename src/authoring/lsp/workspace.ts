import { join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { SourceFile } from "../../compiler/compilation.js";
import type { Limits } from "../../values/limits.js";
import { Analysis } from "./analysis.js";
import { PackRoots } from "./pack-root.js";
import { SourceDocument } from "./source.js";

/** Folders of sources, as the commands see them. */
export interface Disk {
  isSourceName(this: void, name: string): boolean;
  read(folder: string): Promise<SourceFile[]>;
  /** Resolves once it is watching, which it does for as long as the process lives. */
  watch(folder: string, changed: () => void, failed: (error: unknown) => void): Promise<unknown>;
}

export interface Editor {
  openDocuments(): TextDocument[];
  diskChanged(): void;
  failed(error: unknown): void;
}

interface Pack {
  /** The texts on disk, by absolute path. */
  saved: Promise<ReadonlyMap<string, string>>;
  analysis?: Analysis;
}

/** The packs in which a file has been opened, with unsaved text in place of what is on disk. */
export class Workspace {
  private folders: readonly string[] = [];
  private roots: PackRoots;
  /** By folder. A document that is no file yet is a pack of its own, under its URI. */
  private readonly packs = new Map<string, Pack>();
  private readonly unsaved = new Set<string>();

  constructor(
    private readonly disk: Disk,
    private readonly editor: Editor,
    private readonly limits: Limits,
  ) {
    this.roots = new PackRoots([], disk.isSourceName);
  }

  changeFolders(added: readonly string[], removed: readonly string[] = []): void {
    const gone = new Set(removed.map(pathOf));
    const paths = added.flatMap((uri) => pathOf(uri) ?? []);
    this.folders = [...this.folders.filter((folder) => !gone.has(folder)), ...paths];
    this.reread();
  }

  reread(): void {
    this.roots = new PackRoots(this.folders, this.disk.isSourceName);
    for (const [root, pack] of this.packs) pack.saved = this.read(root);
    this.editor.diskChanged();
  }

  /** The pack of a document, and the document in it. */
  async find(uri: string): Promise<{ analysis: Analysis; source: SourceDocument } | undefined> {
    const analysis = await this.analyse(this.rootOf(uri));
    const source = analysis.sources.find((other) => isSame(other.uri, uri));
    return source && { analysis, source };
  }

  async all(): Promise<Analysis[]> {
    const open = this.editor.openDocuments().map(({ uri }) => this.rootOf(uri));
    const roots = new Set([...this.packs.keys(), ...open]);
    return Promise.all([...roots].map((root) => this.analyse(root)));
  }

  /** Every source in the workspace or in an editor, whatever its pack. */
  async everySource(): Promise<SourceDocument[]> {
    const sources = (await this.all()).flatMap((analysis) => analysis.sources);
    const seen = new Set(sources.map(({ uri }) => pathOf(uri)));
    for (const folder of this.folders) {
      for (const [file, text] of await this.read(folder)) {
        if (!seen.has(file)) sources.push(new SourceDocument(pathToFileURL(file).href, file, text));
        seen.add(file);
      }
    }
    return sources;
  }

  private rootOf(uri: string): string {
    const file = pathOf(uri);
    if (file === undefined) this.unsaved.add(uri);
    return file === undefined ? uri : this.roots.of(file);
  }

  private async analyse(root: string): Promise<Analysis> {
    const pack = this.packs.get(root) ?? this.load(root);
    const texts = new Map<string, { uri: string; text: string }>();
    for (const [file, text] of await pack.saved) {
      if (this.roots.of(file) === root) texts.set(file, { uri: pathToFileURL(file).href, text });
    }
    for (const document of this.editor.openDocuments()) {
      const { uri } = document;
      if (this.rootOf(uri) !== root) continue;
      texts.set(pathOf(uri) ?? join(root, "untitled"), { uri, text: document.getText() });
    }

    const before = pack.analysis;
    const sources = Array.from(texts, ([file, { uri, text }]) => {
      const path = relative(root, file).replaceAll(sep, "/");
      const known = before?.byPath.get(path);
      return known?.text === text && known.uri === uri
        ? known
        : new SourceDocument(uri, path, text);
    });
    const isCurrent =
      before?.sources.length === sources.length &&
      sources.every((source) => before.byPath.get(source.path) === source);
    pack.analysis = isCurrent ? before : new Analysis(sources, this.limits);
    return pack.analysis;
  }

  private load(root: string): Pack {
    // Watched before it is read, so that no change falls between the two.
    const watching = this.unsaved.has(root)
      ? Promise.resolve()
      : this.disk.watch(
          root,
          () => this.reread(),
          (error) => this.editor.failed(error),
        );
    const pack = { saved: watching.then(() => this.read(root)) };
    this.packs.set(root, pack);
    return pack;
  }

  private async read(folder: string): Promise<Map<string, string>> {
    try {
      const files = this.unsaved.has(folder) ? [] : await this.disk.read(folder);
      return new Map(files.map(({ path, text }) => [join(folder, path), text]));
    } catch (error) {
      this.editor.failed(error);
      return new Map();
    }
  }
}

function pathOf(uri: string): string | undefined {
  return uri.startsWith("file:") ? fileURLToPath(uri) : undefined;
}

/** Editors escape the characters of a path in different ways. */
function isSame(left: string, right: string): boolean {
  return (pathOf(left) ?? left) === (pathOf(right) ?? right);
}
