import type { Query } from "../../ir/expression.js";
import { nodesOf } from "../../ir/tree.js";
import { pureScope, type Scope } from "../../rules/scope.js";
import { fieldOf } from "../../values/fields.js";
import type { Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import { nameOfCase } from "./history.js";
import { LineFailure } from "./line-failure.js";
import type { Stage } from "./stage.js";

/** What the expressions of a line see. */
export function scopeOf(stage: Stage): Scope {
  return {
    ...pureScope(stage.simulation.clock.now, undefined, stage.simulation.tables),
    fact: (name) => fieldOf(existing(stage.caseOf(stage.caseType!)).state.case.facts, name),
    query: (ask) => answer(stage, ask),
  };
}

function existing(subject: SimulatedCase): SimulatedCase {
  if (subject.exists) return subject;
  throw new LineFailure(`no message has reached ${nameOfCase(subject)}`);
}

function answer(stage: Stage, ask: Query["ask"]): Value {
  const { activity, simulation } = stage;
  switch (ask.for) {
    case "runs":
      return activity.calls.get(ask.skill)?.length ?? 0;
    case "calls":
      return [...(activity.calls.get(ask.skill) ?? [])];
    case "sent":
      return [...(activity.sent.get(ask.channel) ?? [])];
    case "alerts":
      return [...simulation.cases.values()].reduce(
        (sum, it) => sum + it.state.tables.alerts.size,
        0,
      );
    case "dispatch": {
      const { kind = null, detail } = stage.dispatch() ?? {};
      return { kind, reason: (kind === "IGNORE" && detail?.decisions[0]?.reason) || null };
    }
    case "times":
      return timesOf(stage, ask.workflow, ask.outcome);
    case "running":
      return instancesOf(stage, ask.workflow).workflows.some(({ live }) => live);
    case "token":
    case "startedAt":
      throw new Error(`A scenario cannot ask for ${ask.for}`);
  }
}

/** From the history, since a process that is ending no longer counts what its workflows report. */
function timesOf(stage: Stage, workflow: string, outcome: string): number {
  const { subject, workflows } = instancesOf(stage, workflow);
  const ids = new Set(workflows.map(({ id }) => id));
  const ended = workflows.filter(({ live, state, outcome: reached }) => {
    return !live && outcome === (state === "COMPLETED" ? reached : state.toLowerCase());
  });
  const handedOff = subject.events.filter(({ kind, workflowId, data }) => {
    return kind === "WORKFLOW_HANDED_OFF" && ids.has(workflowId!) && data.outcome === outcome;
  });
  return ended.length + handedOff.length;
}

/** Those of the case's newest instance of a process that starts the workflow. */
function instancesOf(stage: Stage, name: string) {
  const { linked } = stage.release;
  const subject = stage.caseOf(linked.get("workflow", name).caseType);
  const starts = (process: string) =>
    linked
      .get("process", process)
      .rules.flatMap((rule) => nodesOf(rule.body))
      .some((node) => node.node === "effect" && node.kind === "start" && node.workflow === name);
  const newest = [...subject.rows.processes.values()].findLast(({ process }) => starts(process));
  const workflows = [...subject.rows.workflows.values()].filter(
    ({ processId, workflow }) => processId === newest?.id && workflow === name,
  );
  return { subject, workflows };
}
