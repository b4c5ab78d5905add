import type { Moment, Timer } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { durationToMs } from "../../values/duration.js";
import { instantToMs } from "../../values/instant.js";
import { pathWith } from "../copies.js";
import type { OpenStep } from "../frames.js";
import type { Time } from "../rows.js";
import type { CaseScope } from "../scope.js";
import { earlier, nextTimerOf } from "../state/indexes.js";
import { cancelStep } from "./cancel.js";
import { capture, cursorAt, keysOf, resumeAt, startPath, type StepCursor } from "./cursor.js";

/** The last instant that has a four-digit year. */
const END_OF_TIME = Date.UTC(9999, 11, 31);

export function timeOf(scope: CaseScope, { kind, value }: Moment, since: Time): Time {
  const moment = scope.evaluate<string | null>(value);
  if (moment === null) throw new EvaluationError("the time is null");
  const time = kind === "Instant" ? instantToMs(moment) : since + durationToMs(moment);
  return Math.max(0, Math.min(time, END_OF_TIME));
}

export function armTimers(
  scope: CaseScope,
  timers: readonly Timer[],
  since: Time,
): OpenStep["timers"] {
  return timers.map(({ kind, at }) => {
    const due = timeOf(scope, at, since);
    if (kind !== "every") return { due };
    if (due <= since) throw new EvaluationError("`remind every` needs a duration above zero");
    return { due, period: due - since };
  });
}

/** When the step's `after` falls due. */
export function deadlineOf(timers: readonly Timer[], armed: OpenStep["timers"]): Time | null {
  let first: Time | null = null;
  for (let index = 0; index < armed.length; index++) {
    if (timers[index]!.kind === "after") first = earlier(first, armed[index]!.due);
  }
  return first;
}

/** Fires the earliest timer of an open step. */
export function fireStepTimer(cursor: StepCursor): void {
  const { t, path, place } = cursor;
  const open = path.open!;
  const due = nextTimerOf(path)!;
  const index = open.timers.findIndex((timer) => timer.due === due);
  const block = place.blocks.get(`timer ${index}`)!;
  const timer = place.at.timers[index]!;

  if (timer.kind === "after") {
    const results = cancelStep(cursor, "its time ran out", { timedOut: true });
    return resumeAt(cursorAt(t, path.id), block, { ...results, [place.id]: null });
  }

  // After a time with no worker, one reminder stands for all that were missed.
  const { period } = open.timers[index]!;
  const again = period && { due: due + period * (Math.floor((t.now - due) / period) + 1), period };
  const timers = open.timers.with(index, again || { due: null });
  t.put("frames", pathWith(path, { open: { ...open, timers } }));
  startPath(t, block, {
    role: "reminder",
    workflowId: path.workflowId,
    parent: path.id,
    keys: keysOf(cursor),
    values: capture(cursor, timer.body),
  });
}
