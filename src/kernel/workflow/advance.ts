import type { EffectNode, ExitNode, StepNode } from "../../ir/node.js";
import type { Fields } from "../../values/value.js";
import { patched } from "../state/patched.js";
import { checkCaseRules } from "../transition/case-rules.js";
import { cursorAt, scopeAt, sourceOf, type PathCursor } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import { kindAt } from "../paths/step-kind.js";
import type { Id } from "../rows.js";
import { raiseAlert } from "../transition/alerts.js";
import { withinRoom } from "../transition/full-case.js";
import { hold } from "../transition/holds.js";
import { tryOrUndo } from "../transition/scope.js";
import type { Transition } from "../transition/transition.js";
import { catchUpArguments } from "./arguments.js";
import { completeWorkflow, handOff } from "./complete.js";
import { applyEffect } from "./effects.js";
import { endPath, failPath } from "./end-path.js";
import { valuesLeftBy } from "./finished.js";
import { closeWithStep } from "./reminder-alerts.js";
import { returnFromCall } from "./return.js";
import { compensate } from "./undo.js";

/**
 * Runs a path until a step opens or it ends. Nothing else moves meanwhile, which is what lets the
 * compiler keep a fact narrowed from one statement to the next.
 */
export function advance(t: Transition, id: Id): void {
  let goesOn = t.state.frame("path", id)?.status === "ready";
  while (goesOn) {
    const cursor = cursorAt(t, id);
    const problem = tryOrUndo(t, () => {
      goesOn = withinRoom(t, () => runInstruction(cursor));
    });
    if (problem === undefined) continue;
    t.put("frames", patched(cursor.path, { status: "held" }));
    const why = `${cursor.workflow.workflow} is held ${describePosition(cursor)}: ${problem}`;
    return void hold(t, sourceOf(cursor), id, { on: "path", id }, why);
  }
}

/** Runs one instruction, and says whether the path can go straight on. */
function runInstruction(cursor: PathCursor): boolean {
  const { at, next, blocks } = cursor.position;
  catchUpArguments(cursor);
  const left = valuesLeftBy(cursor);
  if (left) return moveTo(cursor, next, left);
  switch (at.node) {
    case "let":
      return moveTo(cursor, next, { [at.name]: scopeAt(cursor).evaluate(at.value) });
    case "if":
      return moveTo(cursor, blocks.get(scopeAt(cursor).evaluate(at.condition) ? "then" : "else")!);
    case "guard":
      if (scopeAt(cursor).evaluate(at.condition)) return moveTo(cursor, next);
      endPath(cursor, "skipped");
      return false;
    case "effect":
      return runEffect(cursor, at);
    case "do":
    case "fan":
    case "loop":
      kindAt(cursor as PathCursor<StepNode>).open(cursor as PathCursor<StepNode>);
      return false;
    case "roundEnd":
      cursor.t.stepKinds.loop.wake.roundEnd!(cursor, at.loop);
      return false;
    case "exit":
      exit(cursor, at);
      return false;
    case "end":
      // The compiler ends every path of a workflow, so only a router's root gets here.
      if (cursor.path.role === "root") completeWorkflow(cursor, "ROUTED", {});
      else endPath(cursor, "succeeded");
      return false;
  }
}

function moveTo({ t, path }: PathCursor, position: Position, added?: Fields): true {
  const values = added ? patched(path.values, added) : path.values;
  t.put("frames", patched(path, { at: position.id, values }));
  return true;
}

function runEffect(cursor: PathCursor, effect: EffectNode): boolean {
  if (effect.kind === "compensate") {
    compensate(cursor);
    return false;
  }
  const scope = scopeAt(cursor);
  if (effect.kind === "handoff") handOff(cursor, effect.outcome, scope.evaluate(effect.output));
  else if (effect.kind === "alert")
    closeWithStep(cursor, raiseAlert(cursor.t, scope.source, scope.evaluate(effect.text)));
  else applyEffect({ t: cursor.t, scope }, effect);
  if (effect.kind === "set") checkCaseRules(cursor.t, cursor.release);
  return moveTo(cursor, cursor.position.next);
}

function exit(cursor: PathCursor, node: ExitNode): void {
  const scope = scopeAt(cursor);
  switch (node.kind) {
    case "complete":
      return completeWorkflow(cursor, node.outcome, scope.evaluate(node.output));
    case "yield":
      return endPath(cursor, "succeeded", { yielded: scope.evaluate(node.value) });
    case "return":
      return returnFromCall(cursor, scope.evaluate(node.value));
    case "fail":
      return failPath(cursor, { text: scope.evaluate<string>(node.why) });
    case "finish":
    case "cancel":
      throw new Error(`A workflow cannot hold a rule's ${node.kind}`);
  }
}

function describePosition({ position: { id, at } }: PathCursor): string {
  if ("name" in at) return `at \`${at.name}\``;
  if (at.node === "effect" && at.kind === "set") return `at \`set case.${at.fact}\``;
  const word = "kind" in at ? at.kind : at.node === "guard" ? "when" : at.node;
  const step = /^[^/+]*/.exec(id)![0];
  return `at \`${word}\`${step && ` after \`${step}\` opened`}`;
}
