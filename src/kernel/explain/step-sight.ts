import type { Expression } from "../../ir/expression.js";
import type { Block } from "../../ir/node.js";
import { expressionsIn } from "../../ir/references.js";
import { blocksOf, nodesOf } from "../../ir/tree.js";
import type { WorkflowRun } from "../paths/cursor.js";

/** What a member of a step's role may know, who does not read everything. */
export interface StepSight {
  readonly facts: readonly string[];
  /** The role is a partner's. */
  readonly isScoped: boolean;
  /** The workflow holds nothing from another party's time. */
  readonly isWhole: boolean;
}

/**
 * A member knows the facts that they read, the results of their own steps, and what is plainly made
 * of those. A parameter, a table, a function or a constant may hold a price that is not for a partner.
 */
export function mayKnow(sight: StepSight, run: WorkflowRun, expression: Expression): boolean {
  const { workflow, steps } = run.plan;
  return isMadeOfKnown(sight, workflow.body, [expression], (name) => {
    if (workflow.parameters.some((it) => it.name === name))
      return !sight.isScoped && isArgumentKnown(sight, run, name);
    if (steps.has(name) || sourcesOf(workflow.body, name).length > 0) return sight.isWhole;
    return name === "it" || !sight.isScoped;
  });
}

/** Whichever rule started the workflow. A rule reads every fact, and every role's outputs. */
function isArgumentKnown(sight: StepSight, { release, plan }: WorkflowRun, name: string): boolean {
  const { linked } = release;
  const rules = linked.all("process").flatMap((process) => process.rules);
  return rules.every(({ trigger, as, body }) => {
    const given = nodesOf(body)
      .flatMap((it) => (it.node === "effect" && it.kind === "start" ? it : []))
      .filter(({ workflow }) => workflow === plan.workflow.name)
      .flatMap(({ input }) => input.fields.flatMap((it) => (it.name === name ? it.value : [])));
    const isOfAnother =
      trigger.on === "outcome" &&
      linked.find("workflow", trigger.workflow)?.owner !== plan.workflow.owner;
    return isMadeOfKnown(sight, body, given, (it) => it !== as || !isOfAnother);
  });
}

/** Follows each name to the expressions of `body` that give it its value. */
function isMadeOfKnown(
  { facts, isScoped }: StepSight,
  body: Block,
  expressions: readonly Expression[],
  allowsName: (name: string) => boolean,
): boolean {
  const followed = new Set<string>();
  const isKnown = (it: Expression): boolean => {
    if (it.op === "fact") return facts.includes(it.name);
    if (it.op === "literal") return it.constant === undefined || !isScoped;
    if (it.op === "call" || it.op === "lookUp") return !isScoped;
    if (it.op !== "name" || followed.has(it.name)) return true;
    followed.add(it.name);
    return allowsName(it.name) && expressionsIn(sourcesOf(body, it.name)).every(isKnown);
  };
  return expressionsIn(expressions).every(isKnown);
}

/** For a `let`, an item, a flow's parameter, and the result of an `each` or a `call`. */
function sourcesOf(body: Block, name: string): Expression[] {
  return nodesOf(body).flatMap((node) => {
    if (node.node === "let") return node.name === name ? node.value : [];
    if (node.node === "effect") return node.kind === "for" && node.item === name ? node.list : [];
    if (node.node !== "fan" || node.over.kind === "branches") return [];
    const { over } = node;
    if (node.name === name) {
      const within = blocksOf(node).flatMap(({ block }) => nodesOf(block));
      return within.flatMap((it) => (it.node === "exit" && "value" in it ? it.value : []));
    }
    if (over.kind === "items") return over.item === name ? over.list : [];
    return over.arguments.flatMap((it) => (it.name === name ? it.value : []));
  });
}
