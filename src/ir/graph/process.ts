import { findDefinition } from "../catalog.js";
import type { Process, Program, Rule } from "../definition.js";
import { expressionsIn } from "../references.js";
import { nodesOf } from "../tree.js";
import { describeStatement, describeTrigger } from "./labels.js";
import { from, type Sketch } from "./sketch.js";

/** What sets each rule off, and what the rule then starts, publishes or ends. */
export function drawProcess(sketch: Sketch, program: Program, process: Process): void {
  const workflow = (name: string) => {
    const owner = findDefinition(program, "workflow", name)?.owner;
    return sketch.share("workflow", name, owner, [`workflow ${name}`]);
  };
  for (const rule of process.rules) {
    const { name, trigger } = rule;
    const id = sketch.add("rule", name, describeTrigger(rule), [`rule ${name}`]);
    if ("message" in trigger) sketch.link(from(sketch.share("message", trigger.message)), id);
    for (const cause of outcomesBehind(rule)) {
      sketch.link(from(workflow(cause.workflow), cause.outcome), id);
    }
    for (const node of nodesOf(rule.body)) {
      if (node.node !== "effect" && node.node !== "exit") continue;
      if ("workflow" in node) {
        const end = node.kind === "start" ? from(id) : from(id, "cancel", "aside");
        sketch.link(end, workflow(node.workflow));
      } else if (node.kind === "finish") {
        sketch.link(from(id), sketch.share("complete", process.name));
      } else if (node.kind !== "set" && node.kind !== "for") {
        sketch.link(from(id), sketch.share(node.kind, ...describeStatement(node)));
      }
    }
  }
}

function outcomesBehind({ trigger, when }: Rule): { workflow: string; outcome: string }[] {
  if (trigger.on === "outcome") return [trigger];
  if (trigger.on !== "condition") return [];
  return expressionsIn(when).flatMap((it) =>
    it.op === "query" && it.ask.for === "times" ? [it.ask] : [],
  );
}
