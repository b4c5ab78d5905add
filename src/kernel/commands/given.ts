import type { Command, OperatorCommand } from "../commands.js";
import type { CaseEvent } from "../events.js";
import type { Answer } from "../outcome.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";

type Without<Each, Name extends string> = Each extends unknown ? Omit<Each, Name> : never;

/** A command, less what the rest of the audit has. */
export type Given = Without<
  OperatorCommand | Extract<Command, { kind: "migrate" }>,
  "actor" | "trace" | "history" | "facts" | "result" | "expectedVersion"
>;

/**
 * Events tell what happened, and several of an operator's commands can look alike in them. So the
 * first event of such a command also keeps the command, for a replay. The API does not show it.
 */
export function noteGiven(t: Transition, command: Given, apply: () => Answer): Answer {
  const mark = t.mark();
  const answer = apply();
  // A cancel of what is held changes rows, and no event tells of it yet.
  const isUntold = t.eventsSince(mark).length === 0 && t.mark().writes > mark.writes;
  if (isUntold) t.emit("CASE_ADVANCED", NO_SOURCE, {});
  const [first] = t.eventsSince(mark);
  if (!first) return answer;
  const whole: Record<string, unknown> = { ...command };
  const { actor, trace, history, facts, result, expectedVersion, ...given } = whole;
  Object.assign(first.data, { given });
  return answer;
}

export function givenIn({ data }: CaseEvent): Given | undefined {
  return (data as { given?: Given }).given;
}

export function withoutGiven<Data extends object>(data: Data): Data {
  if (!("given" in data)) return data;
  const { given, ...told } = data;
  return told as Data;
}
