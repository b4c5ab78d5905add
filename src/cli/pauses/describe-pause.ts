import type { Pause } from "../../api/types/pause.js";
import type { CaseAddress } from "../../kernel/rows.js";

export type ShownPause = Omit<Pause, "at" | "processInstance"> & {
  readonly at: string;
  readonly processInstance: { readonly case: CaseAddress } | null;
};

export const PAUSE_FIELDS =
  "kind target paused reason actor at processInstance { case { type key } }";

/** Keys, actors and reasons are users' text, so quoting keeps their control characters inert. */
export function describePause(pause: ShownPause): string {
  const { kind, target, paused, reason, actor, at } = pause;
  const owner = pause.processInstance?.case;
  const of = owner
    ? ` of ${owner.type} ${owner.key.map((it) => JSON.stringify(it)).join(" ")}`
    : "";
  const what = `${kind.toLowerCase().replace("process_", "")} ${target}${of}`;
  const how = `by ${JSON.stringify(actor)} at ${at}: ${JSON.stringify(reason)}`;
  return `${what} was ${paused ? "paused" : "unpaused"} ${how}`;
}
