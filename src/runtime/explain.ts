import {
  type Expectation,
  openTasksOf,
  operatorExpectations,
  ruleExpectations,
  stepExpectation,
} from "../kernel/explain/expectations.js";
import type { StepSight } from "../kernel/explain/step-sight.js";
import type { CaseAddress, Id, TaskRow } from "../kernel/rows.js";
import { STEP_KINDS } from "../kernel/steps/kinds.js";
import { Transition } from "../kernel/transition/transition.js";
import { ValueNotLoaded } from "../values/left-out.js";
import type { Fields } from "../values/value.js";
import { type CopyServices, readCopies } from "./case-copies.js";

const MOST_STEPS = 200;

/** For a reader who may not see everything: the task as they see it, or undefined if they do not. */
export type TaskSight = (
  task: TaskRow,
  facts: Fields,
) => Promise<(StepSight & Pick<TaskRow, "assignee">) | undefined>;

export interface WaitingInstance {
  readonly address: CaseAddress;
  readonly id: Id;
  readonly sight?: TaskSight | undefined;
}

/** What each process instance waits for, worked out on a copy of its case. */
export async function explainWaiting(
  services: CopyServices,
  tenant: string,
  instances: readonly WaitingInstance[],
): Promise<Expectation[][]> {
  const current = (await services.engine.releases.current(tenant))!;
  const explained: Expectation[][] = [];
  for await (const copy of readCopies(services, tenant, [current], instances)) {
    const t = new Transition(copy.releases, copy.state, copy.context, STEP_KINDS);
    explained[copy.index] = await explain(t, instances[copy.index]!);
  }
  return explained;
}

async function explain(t: Transition, { id, sight }: WaitingInstance): Promise<Expectation[]> {
  const process = t.state.tables.processes.get(id);
  if (!process) return [];
  const tasks = openTasksOf(t, id);
  if (sight) {
    const seen = await Promise.all(tasks.map((task) => sight(task, t.state.case.facts)));
    const own = tasks.flatMap((task, index) => (seen[index] ? { task, ...seen[index] } : []));
    return own
      .slice(0, MOST_STEPS)
      .map((it) => ofStep(t, { ...it.task, assignee: it.assignee }, it));
  }
  const steps = tasks.slice(0, MOST_STEPS).map((task) => ofStep(t, task));
  const more = tasks.length - steps.length;
  if (more > 0) steps.push({ kind: "STEP", text: `${more} more open steps` });
  return [
    ...operatorExpectations(t, process).slice(0, MOST_STEPS),
    ...steps,
    ...ruleExpectations(t, process),
  ];
}

function ofStep(t: Transition, task: TaskRow, sight?: StepSight): Expectation {
  try {
    return stepExpectation(t, task, sight);
  } catch (error) {
    if (!(error instanceof ValueNotLoaded)) throw error;
    return { kind: "STEP", task, text: "The end of a step whose values are too large to show" };
  }
}
