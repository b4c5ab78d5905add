import { findDefinition } from "../catalog.js";
import type { Process, Program, Rule, Schedule } from "../definition.js";
import { describeExpression } from "../describe-expression.js";
import type { Block } from "../node.js";
import { expressionsIn } from "../references.js";
import { describeStatement, describeTrigger } from "./labels.js";
import { from, type LooseEnd, type Sketch } from "./sketch.js";

/** What sets each rule off, and what the rule then starts, publishes or ends. */
export function drawProcess(sketch: Sketch, program: Program, process: Process): void {
  const { workflow, message, drawActions } = actionDrawer(sketch, program, process.name);
  for (const rule of process.rules) {
    const { name, trigger } = rule;
    const id = sketch.add("rule", name, describeTrigger(rule), [`rule ${name}`]);
    if ("message" in trigger) sketch.link(from(message(trigger.message)), id);
    for (const cause of outcomesBehind(rule)) {
      sketch.link(from(workflow(cause.workflow), cause.outcome), id);
    }
    drawActions(rule.body, from(id), false);
  }
}

export function drawSchedule(sketch: Sketch, program: Program, schedule: Schedule): void {
  const { name, cron, zone, catchUp, body } = schedule;
  const id = sketch.share("schedule", name, `"${cron}" in ${zone}${catchUp ? ", catch up" : ""}`);
  actionDrawer(sketch, program, name).drawActions(body, from(id), false);
}

function actionDrawer(sketch: Sketch, program: Program, definition: string) {
  function workflow(name: string): string {
    const owner = findDefinition(program, "workflow", name)?.owner;
    return sketch.share("workflow", name, owner, [`workflow ${name}`]);
  }

  function message(name: string): string {
    const { by, every } = findDefinition(program, "message", name) ?? {};
    return sketch.share("message", name, by && `${every ? "every case " : ""}by ${by}`);
  }

  /** A `set` is drawn only inside an `if` or a `for`, which would otherwise lead nowhere. */
  function drawActions(block: Block, cause: readonly LooseEnd[], isNested: boolean): void {
    for (const node of block) {
      if (node.node === "if") {
        const id = sketch.link(cause, sketch.add("if", describeExpression(node.condition)));
        drawActions(node.whenTrue, from(id, "then"), true);
        drawActions(node.whenFalse, from(id, "else"), true);
      }
      if (node.node !== "effect" && node.node !== "exit") continue;
      if ("workflow" in node) {
        sketch.link(node.kind === "start" ? cause : cause.map(cancelling), workflow(node.workflow));
      } else if (node.kind === "finish") {
        sketch.link(cause, sketch.share("complete", definition));
      } else if (node.kind === "for") {
        const id = sketch.link(cause, sketch.add("for", ...describeStatement(node)));
        drawActions(node.body, from(id), true);
      } else if (node.kind !== "set") {
        sketch.link(cause, sketch.share(node.kind, ...describeStatement(node)));
      } else if (isNested) {
        sketch.link(cause, sketch.add("set", ...describeStatement(node)));
      }
    }
  }

  return { workflow, message, drawActions };
}

function cancelling(end: LooseEnd): LooseEnd {
  return { ...end, kind: "aside", label: end.label ? `${end.label} cancel` : "cancel" };
}

function outcomesBehind({ trigger, when }: Rule): { workflow: string; outcome: string }[] {
  if (trigger.on === "outcome") return [trigger];
  if (trigger.on !== "condition") return [];
  return expressionsIn(when).flatMap((it) =>
    it.op === "query" && it.ask.for === "times" ? [it.ask] : [],
  );
}
