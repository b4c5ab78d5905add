import { Download, FolderOpen, Save } from "lucide-react";
import type { SourceFile } from "../api/generated";
import { Action } from "../parts/action";
import { tell } from "../parts/toast";
import { useSession } from "../shell/session";
import { openedPath } from "./opened-path";
import { words } from "./words";
import type { Workspace } from "./workspace";

function download({ path, text }: SourceFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = path.split("/").at(-1)!;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Git stays the source of truth, so nothing here deploys. */
export function FileActions({ workspace }: { workspace: Workspace }) {
  const { files, editedPaths, conflicts, edit, discard, saving } = workspace;
  const { developing, has } = useSession();
  const edited = files.filter(({ path }) => editedPaths.includes(path));

  async function open(chosen: readonly File[]): Promise<void> {
    const paths = files.map(({ path }) => path);
    const refused: string[] = [];
    for (const file of chosen) {
      const path = openedPath(file.name, paths);
      if (path === undefined) refused.push(file.name);
      else edit({ path, text: await file.text() });
    }
    if (refused.length > 0) tell(words.notOpened(refused.join(", ")));
  }

  return (
    <>
      {edited.length > 0 && (
        <Action
          name="discard all"
          withoutReason
          look="danger"
          label={words.discard}
          effect={words.discardEffect(editedPaths.join(", "))}
          run={() => discard(editedPaths)}
        />
      )}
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
          disabled={edited.length === 0 || conflicts.length > 0 || saving.isPending}
          onClick={() => saving.mutate(undefined, { onSuccess: () => tell(words.saved) })}
        >
          <Save />
          {words.save}
        </button>
      )}
    </>
  );
}
