import { setImmediate as nextTurn } from "node:timers/promises";
import type { Line, Scenario } from "../../ir/scenario.js";
import type { Time } from "../../kernel/rows.js";
import { limitName } from "../../values/limits.js";
import type { Fields } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import { LineFailure } from "./line-failure.js";
import { runScenario, type Surroundings } from "./run-scenario.js";
import type { Stage } from "./stage.js";

/** How things stand after one line of a scenario. */
export interface TraceLine {
  readonly line: number;
  readonly text: string;
  readonly at: Time;
  readonly failure: string | null;
  /** The workflow or process in which the line last moved something. */
  readonly moved: string | null;
  /** Of the case that the scenario is looking at. */
  readonly facts: Fields | null;
  readonly tallies: readonly DefinitionCounts[];
}

/** Of one workflow or process, over all cases, under the names that its graph's nodes have. */
export interface DefinitionCounts {
  readonly definition: string;
  readonly counts: readonly StepCount[];
}

interface StepCount {
  readonly step: string;
  readonly state: string;
  readonly count: number;
}

const TURN_MS = 10;

/** Plays a scenario in short turns, since a server has others to answer meanwhile. */
export async function traceScenario(
  scenario: Scenario,
  surroundings: Surroundings,
): Promise<TraceLine[]> {
  const { scenarioSeconds } = surroundings.release.linked.limits;
  const deadline = performance.now() + scenarioSeconds * 1000;
  let turnEnds = 0;
  async function pause(): Promise<void> {
    if (performance.now() < turnEnds) return;
    if (performance.now() > deadline) {
      throw new LineFailure(`it takes over ${scenarioSeconds} s (${limitName("scenarioSeconds")})`);
    }
    await nextTurn();
    turnEnds = performance.now() + TURN_MS;
  }

  const moments: TraceLine[] = [];
  const told = new Map<SimulatedCase, number>();
  const played = ({ number, text }: Line, { simulation, focus }: Stage, failure?: string) => {
    const cases = [...simulation.cases.values()];
    const moved = lastMoved(cases, told);
    for (const subject of cases) told.set(subject, subject.events.length);
    moments.push({
      line: number,
      text,
      at: simulation.clock.now,
      failure: failure ?? null,
      moved,
      facts: focus?.exists ? focus.state.case.facts : null,
      tallies: countsOf(cases),
    });
  };
  await runScenario(scenario, { ...surroundings, pause, played });
  return moments;
}

function lastMoved(cases: readonly SimulatedCase[], told: ReadonlyMap<SimulatedCase, number>) {
  const news = cases.flatMap((subject) =>
    subject.events.slice(told.get(subject) ?? 0).map((event) => ({ subject, event })),
  );
  const step = news.findLast(({ event }) => event.kind === "TASK_CHANGED");
  if (step) return step.subject.rows.workflows.get(step.event.workflowId!)?.workflow ?? null;
  return news.findLast(({ event }) => event.process !== null)?.event.process ?? null;
}

function countsOf(cases: readonly SimulatedCase[]): DefinitionCounts[] {
  const byDefinition = new Map<string, Map<string, StepCount>>();
  function add(definition: string, step: string, state: string): void {
    const counts = byDefinition.get(definition) ?? new Map<string, StepCount>();
    const count = (counts.get(`${state} ${step}`)?.count ?? 0) + 1;
    byDefinition.set(definition, counts.set(`${state} ${step}`, { step, state, count }));
  }
  for (const { rows, events } of cases) {
    for (const { detail, step, held, state } of rows.tasks.values()) {
      add(detail.workflow, step, held ? "HELD" : state);
    }
    for (const { workflow, processId, state, outcome } of rows.workflows.values()) {
      add(rows.processes.get(processId)!.process, `workflow ${workflow}`, state);
      if (outcome !== null) add(workflow, `outcome ${outcome}`, "SUCCEEDED");
    }
    for (const { kind, process, data } of events) {
      if (kind === "RULE_FIRED") add(process!, `rule ${data.rule as string}`, "SUCCEEDED");
    }
  }
  return [...byDefinition].map(([definition, counts]) => ({
    definition,
    counts: [...counts.values()],
  }));
}
