import type { Rule } from "../definition.js";
import { describeExpression as text } from "../describe-expression.js";
import type { DoNode, EffectNode, ExitNode, Moment } from "../node.js";

export function describeAction(action: DoNode["action"]): string {
  switch (action.kind) {
    case "task":
      return action.skill;
    case "wait":
      return action.message;
    case "until":
      return `until ${text(action.condition)}`;
    case "review":
      return text(action.candidate);
    case "send":
      return action.channel;
    case "sleep":
      return describeMoment(action.until);
  }
}

export function describeMoment({ value, calendar }: Moment): string {
  if (calendar === undefined) return text(value);
  return `${text(value).replace(/\b(\d+)d(?: (\d+)h)?\b/g, inHours)} of ${calendar}`;
}

/** A stored duration has days, but working time is written in hours. */
function inHours(_: string, days: string, hours = "0"): string {
  return `${Number(days) * 24 + Number(hours)}h`;
}

export function describeStatement(node: EffectNode | ExitNode): [label: string, detail?: string] {
  switch (node.kind) {
    case "set":
      return [`case.${node.fact}`, text(node.value)];
    case "alert":
      return [text(node.text)];
    case "handoff":
    case "complete":
      return [node.outcome];
    case "publish":
      return [node.message];
    case "for":
      return [`${node.item} in ${text(node.list)}`];
    case "return":
      return [text(node.value)];
    case "compensate":
    case "finish":
    case "yield":
      return [node.kind];
    default:
      return ["workflow" in node ? node.workflow : text(node.why)];
  }
}

export function describeTrigger({ trigger, when }: Rule): string {
  const words = when ? [`when ${text(when)}`] : [];
  if ("message" in trigger) words.unshift(`on ${trigger.message}`);
  if (trigger.on === "outcome") words.unshift(`on ${trigger.workflow}.${trigger.outcome}`);
  if (trigger.on === "instant") words.unshift(`at ${text(trigger.at)}`);
  return words.join(" ");
}
