import type { Pause } from "../../api/types/pause.js";

export type ShownPause = Omit<Pause, "at" | "processInstance"> & { readonly at: string };

export const PAUSE_FIELDS = "kind target paused reason actor at";

/** Actors and reasons are users' text, so quoting keeps their control characters inert. */
export function describePause({ kind, target, paused, reason, actor, at }: ShownPause): string {
  const what = `${kind.toLowerCase().replace("process_", "")} ${target}`;
  const how = `by ${JSON.stringify(actor)} at ${at}: ${JSON.stringify(reason)}`;
  return `${what} was ${paused ? "paused" : "unpaused"} ${how}`;
}
