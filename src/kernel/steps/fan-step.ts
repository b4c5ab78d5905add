import type { FanNode } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { patched } from "../state/patched.js";
import type { Fan, Path } from "../frames.js";
import { noteFan } from "../paths/blocks.js";
import { keysOf, scopeAt, startPath, type PathCursor, type WorkflowRun } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import type { FanKind } from "../paths/step-kind.js";
import { CaseScope } from "../transition/scope.js";
import { armStep } from "../workflow/step-timers.js";
import { checkJoin, closeFan } from "./join.js";

/** What every kind of step with branches does in the same way. */
export const FAN_STEP = {
  wake: { branches: checkJoin },
  cancel(cursor, why) {
    const fan = fanAt(cursor);
    noteFan(cursor, fan, "CANCELLED");
    return closeFan(cursor, fan, why, false);
  },
  settings({ position: { at } }, scope) {
    return { quorum: () => quorumOf(at, scope), limit: () => limitOf(at, scope) };
  },
  migrate({ t }, cursor, pick) {
    const fan = fanAt(cursor);
    t.put("frames", {
      ...fan,
      quorum: pick("quorum", fan.quorum),
      limit: pick("limit", fan.limit),
    });
  },
} satisfies Partial<FanKind>;

export function openFan(
  cursor: PathCursor<FanNode>,
  inputs?: (scope: CaseScope) => Pick<Fan, "items" | "arguments">,
): void {
  const { t, path, position } = cursor;
  const { since, timers, follows } = armStep(cursor);
  const scope = scopeAt(cursor);
  const fan = t.put("frames", {
    kind: "fan",
    id: t.newId(),
    live: true,
    workflowId: path.workflowId,
    parent: path.id,
    step: position.id,
    keys: keysOf(cursor),
    quorum: quorumOf(position.at, scope),
    limit: limitOf(position.at, scope),
    ...inputs?.(scope),
  });
  t.put(
    "frames",
    patched(path, { status: "open", open: { since, timers, follows, child: fan.id } }),
  );
  noteFan(cursor, fan, "RUNNING");
  t.agenda.add({ do: "join", id: fan.id });
}

export function fanAt({ t, path }: PathCursor<FanNode>): Fan {
  return t.state.frame("fan", path.open!.child)!;
}

function quorumOf({ join }: FanNode, scope: CaseScope): number | null {
  if (typeof join === "object") return atLeast(0, "quorum", scope.evaluate(join.quorum));
  return join === "any" ? 1 : null;
}

function limitOf({ limit }: FanNode, scope: CaseScope): number | null {
  return limit ? atLeast(1, "limit", scope.evaluate(limit)) : null;
}

function atLeast(least: number, what: string, value: number): number {
  if (value >= least) return value;
  throw new EvaluationError(`its ${what} is ${value}, and must be at least ${least}`);
}

export function startBranch(
  { t }: WorkflowRun,
  { id: parent, workflowId }: Fan,
  first: Position,
  branch: Pick<Path, "index" | "name" | "redoId" | "keys" | "values">,
): Path {
  return startPath(t, first, { role: "branch", workflowId, parent, ...branch });
}
