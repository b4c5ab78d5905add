import { Download, FolderOpen, Save } from "lucide-react";
import { tell } from "../parts/toast";
import { useSession } from "../shell/session";
import { words } from "./words";
import type { SourceFile, Workspace } from "./workspace";

function download({ path, text }: SourceFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = path.split("/").at(-1)!;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Git stays the source of truth, so nothing here deploys. */
export function FileActions({ workspace }: { workspace: Workspace }) {
  const { files, editedPaths, edit, discard, saving } = workspace;
  const { developing, has } = useSession();
  const edited = files.filter(({ path }) => editedPaths.includes(path));

  /** A browser tells only a file's name, so it replaces the one whose path ends in that. */
  async function open(chosen: readonly File[]): Promise<void> {
    for (const file of chosen) {
      const known = files.find(({ path }) => `/${path}`.endsWith(`/${file.name}`));
      edit({ path: known?.path ?? file.name, text: await file.text() });
    }
  }

  return (
    <>
      {edited.length > 0 && <button onClick={discard}>{words.discard}</button>}
      {!developing && (
        <label className="button">
          <FolderOpen />
          {words.openFiles}
          <input
            className="unseen"
            type="file"
            accept=".way"
            multiple
            onChange={({ target }) => void open([...(target.files ?? [])])}
          />
        </label>
      )}
      <button disabled={edited.length === 0} onClick={() => edited.forEach(download)}>
        <Download />
        {words.download}
      </button>
      {developing && has("deploy") && (
        <button
          className="primary"
          disabled={edited.length === 0 || saving.isPending}
          onClick={() => saving.mutate(undefined, { onSuccess: () => tell(words.saved) })}
        >
          <Save />
          {words.save}
        </button>
      )}
    </>
  );
}
