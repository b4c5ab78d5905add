import { findDefinition } from "./catalog.js";
import type { Program } from "./definition.js";
import type { Block } from "./node.js";
import { factsIn, namesIn } from "./references.js";
import { nodesOf, withoutBlocks } from "./tree.js";

/**
 * The facts whose values a message's sender may choose, starting from those `given`. Values are
 * followed through names, other facts and the input of workflows, but not past a step's result.
 */
export function factsSetBy(
  program: Program,
  message: string,
  given: readonly string[],
): Set<string> {
  const { caseType } = findDefinition(program, "message", message)!;
  const facts = new Set(given);
  /** As `WORKFLOW.parameter`. */
  const inputs = new Set<string>();

  function follow(body: Block, chosen: readonly string[]): void {
    const names = new Set(chosen);
    const isChosen = (ir: unknown) =>
      [...namesIn(ir)].some((it) => names.has(it)) || factsIn(ir).some((it) => facts.has(it));
    for (const node of nodesOf(body).map(withoutBlocks)) {
      if (node.node === "do") {
        if (node.action.kind === "wait" && node.action.message === message) names.add(node.name);
      } else if (node.node === "let" && isChosen(node.value)) {
        names.add(node.name);
      } else if (node.node === "fan" && node.over.kind === "items" && isChosen(node.over.list)) {
        names.add(node.over.item).add(node.name);
      } else if (node.node === "effect" && node.kind === "start") {
        for (const { name, value } of node.input.fields) {
          if (isChosen(value)) inputs.add(`${node.workflow}.${name}`);
        }
      } else if (node.node === "effect" && isChosen(node)) {
        if (node.kind === "for") names.add(node.item);
        if (node.kind === "set") facts.add(node.fact);
      }
    }
  }

  for (let known = -1; known < facts.size + inputs.size;) {
    known = facts.size + inputs.size;
    for (const definition of program.definitions) {
      if (definition.kind === "process" && definition.caseType === caseType) {
        for (const { trigger, as, body } of definition.rules) {
          follow(body, as && "message" in trigger && trigger.message === message ? [as] : []);
        }
      } else if (definition.kind === "workflow" && definition.caseType === caseType) {
        const names = definition.parameters.map(({ name }) => name);
        follow(
          definition.body,
          names.filter((name) => inputs.has(`${definition.name}.${name}`)),
        );
      }
    }
  }
  return facts;
}
