import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { SAVE_SOURCES, SOURCES, type SourceFile } from "../api/generated";
import { request } from "../api/request";
import { kinds, queries, useFollowing } from "../api/use-live";
import { draftStore } from "../forms/drafts";
import { useSession } from "../shell/session";
import { useStore } from "../store";

type Edit = {
  readonly path: string;
  readonly text: string;
  /** What the file held when the editing began. A save is refused if it no longer does. */
  readonly replacing: string;
};

export interface Conflict {
  readonly path: string;
  readonly original: string;
  readonly mine: string;
  /** Undefined if the folder no longer has the file. */
  readonly theirs: string | undefined;
}

const NO_EDITS: readonly Edit[] = [];
const queryKey = [SOURCES];
/** A change in the folder makes no event unless it is deployed. */
const FOLDER_POLL_MS = 2000;

const keptEdits = () => draftStore<readonly Edit[]>("canvas");

function setEdits(change: (now: readonly Edit[]) => readonly Edit[]): void {
  const next = change(keptEdits().get() ?? NO_EDITS);
  keptEdits().set(next.length > 0 ? next : undefined);
}

/** The pack's files, with the viewer's edits laid over them. */
export function useWorkspace() {
  const { developing } = useSession();
  useFollowing(queryKey, kinds("RELEASE_"));
  const query = useQuery({
    queryKey,
    queryFn: async () => (await request(SOURCES, {})).sources,
    refetchInterval: developing && FOLDER_POLL_MS,
  });
  const sources = query.data;
  const stored = useMemo(() => textsOf(sources ?? []), [sources]);
  const edits = useStore(keptEdits()) ?? NO_EDITS;
  const files = useMemo(() => overlaid(sources ?? [], edits), [sources, edits]);

  // An edit ends when the file holds its text, also if the answer to its save was lost.
  useEffect(() => {
    const isOpen = ({ path, text }: Edit) => text !== stored.get(path);
    if (edits.every(isOpen)) return;
    setEdits((now) => now.filter(isOpen));
    if (saving.isError) saving.reset();
  }, [stored, edits]);

  const saving = useMutation({
    async mutationFn() {
      await request(SAVE_SOURCES, { files: edits });
      await queries.cancelQueries({ queryKey });
      queries.setQueryData(queryKey, overlaid(sources ?? [], edits));
      // Typing may have gone on meanwhile.
      const saved = textsOf(edits);
      setEdits((now) =>
        now.map((it) => ({ ...it, replacing: saved.get(it.path) ?? it.replacing })),
      );
    },
    onSettled: () => void query.refetch(),
  });

  function put(edit: Edit): void {
    const isChange = edit.text !== edit.replacing;
    setEdits((now) => [
      ...now.filter(({ path }) => path !== edit.path),
      ...(isChange ? [edit] : []),
    ]);
    if (saving.isError) saving.reset();
  }

  /** Makes it an edit of the file as that is now. */
  function settle({ path, text }: SourceFile): void {
    put({ path, text, replacing: stored.get(path) ?? "" });
  }

  function edit({ path, text }: SourceFile): void {
    const earlier = edits.find((it) => it.path === path);
    if (earlier) put({ ...earlier, text });
    else settle({ path, text });
  }

  async function discard(paths: readonly string[]): Promise<void> {
    setEdits((now) => now.filter(({ path }) => !paths.includes(path)));
    saving.reset();
  }

  const conflicts = (developing && sources && !saving.isPending ? edits : [])
    .map(({ path, text, replacing }): Conflict => {
      return { path, original: replacing, mine: text, theirs: stored.get(path) };
    })
    .filter(({ original, mine, theirs }) => theirs !== original && theirs !== mine);

  const editedPaths = edits.map(({ path }) => path);
  return { query, files, editedPaths, conflicts, edit, settle, discard, saving };
}

export type Workspace = ReturnType<typeof useWorkspace>;

function textsOf(files: readonly SourceFile[]): Map<string, string> {
  return new Map(files.map(({ path, text }) => [path, text]));
}

function overlaid(files: readonly SourceFile[], edits: readonly Edit[]): SourceFile[] {
  return [...textsOf([...files, ...edits])].map(([path, text]) => ({ path, text }));
}
