import { createStore, useStore } from "../store";
import { formatDistance, formatTime } from "../words/format";

const TICK_MS = 15_000;

export const clock = createStore(Date.now());
setInterval(() => clock.set(Date.now()), TICK_MS);

/** How long ago or ahead it is, with the time in the viewer's zone on hover. */
export function Time({ at }: { at: string }) {
  useStore(clock);
  return (
    <time dateTime={at} title={formatTime(at, { dateStyle: "full", timeStyle: "long" })}>
      {formatDistance(Date.parse(at) - Date.now())}
    </time>
  );
}
