import type { Block, EffectNode, ExitNode } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { limitName } from "../../values/limits.js";
import type { Fields, Value } from "../../values/value.js";
import { writeFacts } from "../transition/facts.js";
import { relay } from "../messages/relay.js";
import { noteIgnored } from "../messages/routing.js";
import type { Id } from "../rows.js";
import { raiseAlert } from "../transition/alerts.js";
import { workflowsOf } from "../transition/instances.js";
import type { CaseScope } from "../transition/scope.js";
import type { Transition } from "../transition/transition.js";
import { cancelWorkflow, startWorkflow } from "./workflow.js";

/** Statements being run that never wait: a rule's actions, or one effect of a workflow. */
export interface Actions {
  readonly t: Transition;
  readonly scope: CaseScope;
  readonly rule?: string;
  /** The dispatch whose message fired the rule. */
  readonly dispatch?: Id | undefined;
  /** How many items its `for`s have gone through. */
  items?: number;
  /** Whether it did something that can fire a rule again. */
  spreads?: boolean;
}

/** Gives the ending that stopped it, if one did. */
export function runActions(actions: Actions, block: Block): ExitNode | undefined {
  const { scope } = actions;
  for (const node of block) {
    let exit;
    if (node.node === "exit") exit = node;
    else if (node.node === "let") scope.bind(node.name, scope.evaluate(node.value));
    else if (node.node === "effect") exit = applyEffect(actions, node);
    else if (node.node !== "if") throw new Error(`The step ${node.name} cannot actions in a rule`);
    else
      exit = runActions(actions, scope.evaluate(node.condition) ? node.whenTrue : node.whenFalse);
    if (exit) return exit;
  }
  return undefined;
}

export function applyEffect(actions: Actions, effect: EffectNode): ExitNode | undefined {
  const { t, scope, rule } = actions;
  const { release, source } = scope;
  switch (effect.kind) {
    case "set":
      writeFacts(
        t,
        release,
        { [effect.fact]: scope.evaluate(effect.value) },
        source,
        rule ? { rule } : {},
      );
      break;
    case "alert":
      raiseAlert(t, source, scope.evaluate(effect.text));
      break;
    case "start": {
      const progress = { input: scope.evaluate<Fields>(effect.input), startedBy: actions.dispatch };
      startWorkflow(t, release, source.processId!, effect.workflow, progress);
      actions.spreads = true;
      break;
    }
    case "cancel":
      for (const { id, workflow } of workflowsOf(t, source.processId!)) {
        if (workflow === effect.workflow) cancelWorkflow(t, id, `cancelled by the rule ${rule}`);
      }
      break;
    case "publish":
      relay(t, scope, effect.message, scope.evaluate(effect.payload));
      actions.spreads = true;
      break;
    case "ignore":
      noteIgnored(t, source.workflowId!, scope.evaluate(effect.why));
      break;
    case "for":
      return runFor(actions, effect);
    case "handoff":
    case "compensate":
      throw new Error(`Only a workflow's path can ${effect.kind}`);
  }
  return undefined;
}

function runFor(
  actions: Actions,
  { item, list, body }: Extract<EffectNode, { kind: "for" }>,
): ExitNode | undefined {
  const values = actions.scope.evaluate<readonly Value[] | null>(list) ?? [];
  actions.items = (actions.items ?? 0) + values.length;
  if (actions.items > actions.t.limits.eachItems) {
    const limit = `${actions.t.limits.eachItems} items (${limitName("eachItems")})`;
    throw new EvaluationError(`its \`for\` loops go through more than ${limit}`);
  }
  for (const value of values) {
    actions.scope.bind(item, value);
    const exit = runActions(actions, body);
    actions.scope.requireRoom();
    if (exit) return exit;
  }
  return undefined;
}
