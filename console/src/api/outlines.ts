import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { RELEASE_OUTLINES, type Outline } from "./generated";
import { request } from "./request";

export function isRunnable({ kind }: Outline): boolean {
  return kind === "workflow" || kind === "process" || kind === "router";
}

/** A release never changes, so it is asked once. */
export function outlinesQuery(number: number | undefined) {
  return queryOptions({
    queryKey: [RELEASE_OUTLINES, number],
    queryFn: number === undefined ? skipToken : () => request(RELEASE_OUTLINES, { number }),
    staleTime: "static",
  });
}

/** Undefined while it loads, and with no number. */
export function useOutlines(number: number | undefined): readonly Outline[] | undefined {
  return useQuery(outlinesQuery(number)).data?.release?.outlines;
}

export function useOutline(number: number | undefined, kinds: readonly string[], name: string) {
  return useOutlines(number)?.find((it) => kinds.includes(it.kind) && it.name === name);
}
