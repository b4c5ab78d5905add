import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { OUTLINES, type Outline } from "../api/outlines";
import { request, type Operation } from "../api/request";
import type { SourceFile } from "./workspace";

export interface Diagnostic {
  readonly severity: "ERROR" | "WARNING";
  readonly message: string;
  readonly hint: string | null;
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

interface Draft {
  readonly diagnostics: readonly Diagnostic[];
  readonly scenarios: readonly { readonly name: string; readonly path: string }[];
  readonly outlines: readonly Outline[] | null;
}

/** The last text that had no errors, and what it compiled to. */
export interface Compiled extends Pick<Draft, "scenarios"> {
  readonly files: readonly SourceFile[];
  readonly outlines: readonly Outline[];
}

const DRAFT: Operation<{ draft: Draft }> = `query ($files: [SourceFile!]!) {
  draft(files: $files) {
    diagnostics { severity message hint path line column endLine endColumn }
    scenarios { name path }
    ${OUTLINES}
  }
}`;

const PAUSE_MS = 250;

/** The value as it was when it last stood still for a moment. */
export function useSettled<Value>(value: Value): Value {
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
  const query = useQuery({
    queryKey: [DRAFT, files],
    queryFn: async () => ({ ...(await request(DRAFT, { files })).draft, files }),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const [compiled, setCompiled] = useState<Compiled>();
  const { data } = query;
  if (data?.outlines && data !== compiled) setCompiled(data as Compiled);
  return { query, compiled };
}
