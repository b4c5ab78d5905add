import type { Fields, Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { Fan, Path } from "../frames.js";
import { movePath, moveUndo } from "../migrate/frames.js";
import type { WorkflowMove } from "../migrate/move.js";
import { renameBranch } from "../migrate/names.js";
import { certainAt, readAfter } from "../migrate/needs.js";
import { carryValues } from "../migrate/values.js";
import { branchesOf, countsOf } from "../paths/branches.js";
import { cursorAt, stepOfValue, type WorkflowRun } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import type { FanKind, FanStep } from "../paths/step-kind.js";
import { hasEnded } from "../state/indexes.js";
import { FAN_STEP, openFan, startBranch } from "./fan-step.js";

type Parallel = FanStep<"branches">;

/** `parallel`: named branches. Its result is the names of those that counted. */
export const parallel: FanKind<Parallel> = {
  ...FAN_STEP,
  open: (cursor) => openFan(cursor),
  width: (_, { over }) => over.branches.length,
  startBranches,
  resultOf: (_, counted) => counted.map((branch) => branch.name!),
  valuesLeft: resultsOf,
  migrateFan(move, fan, old, position) {
    for (const branch of branchesOf(move, fan)) {
      const name = renameBranch(move.rename, old.id, branch.name!);
      migrateBranch(move, fan, { ...branch, name }, position);
    }
  },
};

function startBranches(run: WorkflowRun, fan: Fan, { at, blocks }: Position<Parallel>): void {
  const begun = new Map(branchesOf(run, fan).map((path) => [path.name, path]));
  at.over.branches.forEach(({ name, needs }, index) => {
    const needed = needs.map((need) => begun.get(need));
    const failed = needed.find((path) => path?.status === "failed");
    if (begun.has(name) || !(failed || needed.every((path) => path && hasEnded(path)))) return;
    if (!failed && countsOf(run, fan).running >= (fan.limit ?? Infinity)) return;
    const values: Fields = Object.assign({}, ...needed.map((path) => path && resultsOf(run, path)));
    const first = blocks.get(`branch ${name}`)!;
    const path = startBranch(run, fan, first, { index, name, keys: fan.keys, values });
    if (!failed) return;
    const ended = { ...failed.ended, version: run.t.version };
    run.t.put("frames", patched(path, { status: "failed", values: {}, ended }));
    run.t.agenda.add({ do: "join", id: fan.id });
  });
}

/** What a branch of a `parallel` leaves for others. A result that is undone does not outlast it. */
export function resultsOf({ plan }: WorkflowRun, path: Path, isUndone = false): Fields {
  const outlasts = ([name]: [string, Value]) => {
    const step = stepOfValue(plan, name)?.at;
    return step && !(isUndone && step.node === "do" && step.undo);
  };
  return Object.fromEntries(Object.entries(path.values).filter(outlasts));
}

function migrateBranch(move: WorkflowMove, fan: Fan, path: Path, position: Position<Parallel>) {
  const { newPlan } = move;
  const { branches } = position.at.over;
  const index = branches.findIndex((it) => it.name === path.name);
  const branch = branches[index];
  if (!branch && hasEnded(path)) return dropBranch(move, fan, path);
  const readLater = branch && readAfter(newPlan, position, branch.name, fan.kept !== undefined);
  movePath(
    move,
    { ...path, index },
    { readLater, certainAtEnd: branch && certainAt(newPlan, branch) },
  );
}

/** A branch that has ended, and that the new version lacks, no longer counts. What it did stands. */
function dropBranch(move: WorkflowMove, fan: Fan, branch: Path): void {
  const { t } = move;
  if (branch.status === "succeeded" && !fan.kept) {
    const around = cursorAt(t, fan.parent);
    const left = resultsOf(around, { ...branch, values: carryValues(move, branch.values) });
    t.put("frames", { ...around.path, values: { ...left, ...around.path.values } });
  }
  for (const child of t.state.children(branch.id)) {
    if (child.kind === "undo") moveUndo(move, { ...child, parent: fan.parent });
  }
  t.drop(branch);
}
