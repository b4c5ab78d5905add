import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { DRAFT, type DraftAnswer, type Outline, type SourceFile } from "../api/generated";
import { request } from "../api/request";
import { kinds, useFollowing } from "../api/use-live";

/** The last text that had no errors, and what it compiled to. */
export interface Compiled extends Pick<DraftAnswer["draft"], "scenarios"> {
  readonly files: readonly SourceFile[];
  readonly outlines: readonly Outline[];
}

const PAUSE_MS = 250;

/** The value as it was when it last stood still for a moment. */
function useSettled<Value>(value: Value): Value {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Compiles the files whenever the typing pauses. */
export function useDraft(typed: readonly SourceFile[]) {
  const files = useSettled(typed);
  const queryKey = [DRAFT, files];
  // A migration may take away what stood in a deploy's way.
  useFollowing(queryKey, kinds("RELEASE_", "PROCESS_MIGRATED"));
  const query = useQuery({
    queryKey,
    queryFn: async () => ({ ...(await request(DRAFT, { files })).draft, files }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const [compiled, setCompiled] = useState<Compiled>();
  const { data } = query;
  if (data?.outlines && data !== compiled) setCompiled(data as Compiled);
  /** What the server says of the text as it is now. Undefined until it has answered. */
  const checked = files === typed && !query.isPlaceholderData ? data : undefined;
  return { query, compiled, checked };
}

export type Draft = ReturnType<typeof useDraft>;
