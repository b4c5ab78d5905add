import { sameIr } from "../../ir/hash.js";
import type { Moment } from "../../ir/node.js";
import { msToInstant } from "../../values/instant.js";
import { cursorAt, scopeIn } from "../flow/cursor.js";
import type { Plan } from "../flow/plan.js";
import { timeOf } from "../flow/timers.js";
import type { Fan } from "../frames.js";
import { tryOrUndo } from "../scope.js";
import { block, tell, type WorkflowMove } from "./move.js";

/**
 * Branches that a join kept still end at an `after`, which is worked out again from its step's
 * start. Where the new version has none there, the old one stands: they must end some time.
 */
export function reworkKeptFan(move: WorkflowMove, { id }: Fan): void {
  const { t, oldPlan, newPlan } = move;
  const fan = t.state.frame("fan", id)!;
  const { kept } = fan;
  if (!kept?.timedBy) return;
  const { step: old, since } = kept.timedBy;
  const step = move.rename(old) ?? old;
  const [before, after] = [deadlineAt(oldPlan, old), deadlineAt(newPlan, step)];
  const problem = tryOrUndo(t, () => {
    const cursor = cursorAt(t, fan.parent);
    const path = { ...cursor.path, values: { ...cursor.path.values, ...kept.values } };
    const scope = scopeIn(cursor, path, () => fan.keys).asOf(since);
    const until = after && !sameIr(before, after) ? timeOf(scope, after, since) : kept.until!;
    if (until !== kept.until) {
      tell(
        move,
        "TIMER_MOVED",
        fan.step,
        `the branches that it kept now have until ${msToInstant(until)}`,
      );
    }
    t.put("frames", { ...fan, kept: { ...kept, until, timedBy: { step, since } } });
  });
  if (problem === undefined) return;
  block(move, "CANNOT_EVALUATE", step, `the new version cannot be worked out for it: ${problem}`);
}

function deadlineAt({ steps }: Plan, step: string): Moment | null {
  const node = steps.get(step)?.at;
  const timers = node && "timers" in node ? node.timers : [];
  return timers.find(({ kind }) => kind === "after")?.at ?? null;
}
