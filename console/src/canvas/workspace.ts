import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import { SAVE_SOURCE, SOURCES, type SourceFile } from "../api/generated";
import { request } from "../api/request";
import { kinds, useLive } from "../api/use-live";
import { createStore, useStore } from "../store";

interface Edit {
  readonly text: string;
  /** What the file held when the editing began. A save is refused if it no longer does. */
  readonly original: string;
}

/** By path. They last while the page is open, whichever screen it shows. */
const edits = createStore<ReadonlyMap<string, Edit>>(new Map());
addEventListener("beforeunload", (event) => edits.get().size > 0 && event.preventDefault());

function setEdit(path: string, edit: Edit | undefined): void {
  const next = new Map(edits.get());
  if (edit && edit.text !== edit.original) next.set(path, edit);
  else next.delete(path);
  edits.set(next);
}

/** The pack's files, with the viewer's edits laid over them. */
export function useWorkspace() {
  const query = useLive(SOURCES, {}, kinds("RELEASE_"));
  const edited = useStore(edits);
  const sources = query.data?.sources;
  const files = useMemo(() => {
    const texts = new Map(sources?.map(({ path, text }) => [path, text]));
    for (const [path, { text }] of edited) texts.set(path, text);
    return [...texts].map(([path, text]): SourceFile => ({ path, text }));
  }, [sources, edited]);

  const saving = useMutation({
    async mutationFn() {
      for (const [path, { text, original }] of edits.get()) {
        await request(SAVE_SOURCE, { path, text, original });
        await query.refetch();
        // Typing may have gone on meanwhile.
        setEdit(path, { text: edits.get().get(path)?.text ?? text, original: text });
      }
    },
  });

  function edit({ path, text }: SourceFile): void {
    const stored = sources?.find((it) => it.path === path)?.text ?? "";
    setEdit(path, { text, original: edits.get().get(path)?.original ?? stored });
  }

  function discard(): void {
    edits.set(new Map());
    saving.reset();
    void query.refetch();
  }

  return { query, files, editedPaths: [...edited.keys()], edit, discard, saving };
}

export type Workspace = ReturnType<typeof useWorkspace>;
