import type { Expression } from "../../ir/expression.js";
import { expressionsIn } from "../../ir/references.js";
import { nodesOf } from "../../ir/tree.js";
import type { WorkflowPlan } from "../paths/plan.js";

/** What a member of a step's role may know, who does not read everything. */
export interface StepSight {
  readonly facts: readonly string[];
  /** The role is a partner's. */
  readonly isScoped: boolean;
  /** The workflow holds nothing from another party's time. */
  readonly isWhole: boolean;
}

/**
 * A partner knows the facts that they read, the results of their own steps, and what is plainly made
 * of those. A parameter, a table or a function may hold a price that is not meant for them.
 */
export function mayKnow(sight: StepSight, plan: WorkflowPlan, expression: Expression): boolean {
  const followed = new Set<string>();
  const isKnown = (it: Expression): boolean => {
    if (it.op === "fact") return sight.facts.includes(it.name);
    if (it.op === "call" || it.op === "lookUp") return !sight.isScoped;
    if (it.op !== "name" || it.name === "it" || followed.has(it.name)) return true;
    followed.add(it.name);
    const sources = sourcesOf(plan, it.name);
    const isStep = plan.steps.get(it.name)?.at.node === "do";
    if (sources.length === 0) return isStep ? sight.isWhole : !sight.isScoped;
    return sight.isWhole && expressionsIn(sources).every(isKnown);
  };
  return expressionsIn(expression).every(isKnown);
}

/** The expressions that give a name its value, if it is a `let`, an item or a flow's parameter. */
function sourcesOf({ workflow }: WorkflowPlan, name: string): Expression[] {
  return nodesOf(workflow.body).flatMap((node) => {
    if (node.node === "let") return node.name === name ? node.value : [];
    if (node.node !== "fan" || node.over.kind === "branches") return [];
    if (node.over.kind === "items") return node.over.item === name ? node.over.list : [];
    return node.over.arguments.flatMap((it) => (it.name === name ? it.value : []));
  });
}
