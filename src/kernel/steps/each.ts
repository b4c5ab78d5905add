import { gainsYields } from "../../ir/migratable.js";
import type { Items } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { limitName } from "../../values/limits.js";
import type { Value } from "../../values/value.js";
import type { Fan, Path } from "../frames.js";
import { movePath } from "../migrate/frames.js";
import { block, type WorkflowMove } from "../migrate/move.js";
import { aheadOf } from "../migrate/needs.js";
import { carryValue } from "../migrate/values.js";
import { branchesOf, countsOf } from "../paths/branches.js";
import type { WorkflowRun } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import type { FanKind, FanStep } from "../paths/step-kind.js";
import { countStarted } from "../state/indexes.js";
import { CaseScope } from "../transition/scope.js";
import { FAN_STEP, openFan, startBranch } from "./fan-step.js";

/** How many branches start before those already started get to move. */
const BATCH = 250;

type Each = FanStep<"items">;

/** `each`: a branch for each item of a list. Its result is what they yield. */
export const each: FanKind<Each> = {
  ...FAN_STEP,
  open: (cursor) => openFan(cursor, (scope) => listItems(cursor, scope, cursor.position.at.over)),
  width: (fan) => fan.items!.values.length,
  startBranches,
  resultOf: (_, counted) =>
    counted.map((branch) => branch.ended!.yielded).filter((value) => value !== undefined),
  valuesLeft: () => ({}),
  migrateFan,
};

function listItems({ t }: WorkflowRun, scope: CaseScope, { item, list, key }: Items): Fan["items"] {
  const values = scope.evaluate<readonly Value[] | null>(list);
  if (values === null) throw new EvaluationError("its list is null");
  if (values.length > t.limits.eachItems) {
    const limit = `${t.limits.eachItems} (${limitName("eachItems")})`;
    throw new EvaluationError(`it has ${values.length} items, and the limit is ${limit}`);
  }
  if (!key) return { values };
  const keys = new Set<string>();
  for (const value of values) {
    const text = scope.bind(item, value).evaluate<string>(key);
    if (keys.has(text)) throw new EvaluationError(`the key ${JSON.stringify(text)} is repeated`);
    keys.add(text);
  }
  return { values, keys: [...keys] };
}

function startBranches(run: WorkflowRun, fan: Fan, { at, blocks }: Position<Each>): void {
  const counts = countsOf(run, fan);
  const { values, keys } = fan.items!;
  const first = countStarted(counts);
  const room = Math.min(values.length - first, (fan.limit ?? Infinity) - counts.running);
  for (let index = first; index < first + Math.min(room, BATCH); index++) {
    startBranch(run, fan, blocks.get("body")!, {
      index,
      keys: fan.keys.concat(keys?.[index] ?? String(index)),
      values: { [at.over.item]: values[index]! },
    });
  }
  if (room > BATCH) run.t.agenda.add({ do: "spread", id: fan.id });
}

function migrateFan(move: WorkflowMove, fan: Fan, old: Position<Each>, position: Position<Each>) {
  const { t } = move;
  const [written, read] = [old.at.over, position.at.over];
  const isResultRead = !fan.kept && aheadOf(move.newPlan, position.next).reads.has(position.id);
  if (isResultRead && countsOf(move, fan).succeeded > 0 && gainsYields(old.at, position.at)) {
    const why =
      "some of its branches ended before it had a `yield`; let it end, then supply its result";
    block(move, "RESULT_MISSING", position.id, why);
  }
  const values = fan.items!.values.map((item) =>
    carryValue(move, read.item, item, [written.itemType], [read.itemType]),
  );
  t.put("frames", { ...fan, items: { ...fan.items, values } });
  for (const branch of branchesOf(move, fan)) {
    const ended = branch.ended && {
      ...branch.ended,
      yielded: carryYield(move, branch, old.at, position.at),
    };
    // An `each` is matched by its own name, so its item may be called anything.
    movePath(move, { ...branch, ended }, { aliases: { [written.item]: read.item } });
  }
}

function carryYield(move: WorkflowMove, { ended }: Path, old: Each, node: Each) {
  const [written, read] = [old.type, node.type];
  if (ended?.yielded === undefined || written.kind !== "list" || read.kind !== "list")
    return undefined;
  if (read.item.kind === "never") return undefined;
  // A result that was supplied for the step stands for its whole list, and not for one item.
  const unsupplied = { ...move, command: { ...move.command, results: [] } };
  return carryValue(unsupplied, node.name, ended.yielded, [written.item], [read.item]);
}
