import type { TaskRow, Time } from "../../kernel/rows.js";
import { type MadeNames, outlineOf } from "./made-names.js";
import type { RecordedTask } from "./recording.js";
import { addTo, isPassive, workOf } from "./summary.js";

type TaskIdentity = Pick<RecordedTask, "step" | "work" | "keys"> & { readonly workflow: string };

/** Finds the recorded task that a task of a replay stands for. */
export class TaskMatcher {
  /** By each of `keysOf`, newest first, so that the oldest is taken from the end. */
  readonly #unused = new Map<string, RecordedTask[]>();
  readonly #used = new Set<RecordedTask>();
  /** By step and input: the last that succeeded. */
  readonly #known = new Map<string, RecordedTask>();

  constructor(
    private readonly tasks: readonly RecordedTask[],
    private readonly names: MadeNames,
  ) {
    for (const task of tasks.toReversed()) {
      const place = { ...task, workflow: task.workflow.name };
      const keys = keysOf(place, outlineOf(task.input ?? null), task.openedAt);
      const { exact, byInput, byBranch, byTime, byMoment } = keys;
      for (const key of task.input === undefined ? [byMoment, byTime] : [exact, byInput, byBranch])
        addTo(this.#unused, key, task);
    }
  }

  match(task: TaskRow, workflow: string, now: Time): RecordedTask | undefined {
    if (this.tasks.length === 0) return undefined;
    const input = task.detail.skillInput ?? task.input;
    const place = { workflow, step: task.step, work: workOf(task), keys: task.detail.branch ?? [] };
    const { exact, byInput, byBranch, byTime, byMoment } = keysOf(place, outlineOf(input), now);
    const fits = (it: RecordedTask) => this.names.areSame(it.input!, input);
    const known = this.#known.get(byInput);
    const found = isPassive(task)
      ? (this.#take(byMoment) ?? this.#take(exact) ?? this.#take(byTime))
      : (this.#take(byMoment) ??
        this.#take(exact, fits) ??
        this.#take(byTime) ??
        this.#take(byInput, fits) ??
        // A provider is taken to treat a send as it did the one that was made in its place.
        (task.kind === "SEND" ? this.#take(byBranch) : undefined) ??
        (known && fits(known) ? known : undefined));
    if (found?.succeeded && found.input !== undefined) this.#known.set(byInput, found);
    return found;
  }

  #take(key: string, fits = (_: RecordedTask) => true): RecordedTask | undefined {
    const tasks = this.#unused.get(key) ?? [];
    while (this.#used.has(tasks.at(-1)!)) tasks.pop();
    const found = tasks.findLast((task) => !this.#used.has(task) && fits(task));
    if (found) this.#used.add(found);
    return found;
  }
}

function keysOf({ workflow, step, work, keys }: TaskIdentity, input: string, openedAt: Time) {
  const [place, branch] = [`${workflow} ${step} ${work}`, JSON.stringify(keys)];
  return {
    exact: `exact ${place} ${branch} ${input}`,
    byInput: `input ${place} ${input}`,
    byBranch: `branch ${place} ${branch}`,
    byMoment: `moment ${place} ${branch} ${openedAt}`,
    byTime: `time ${place} ${openedAt}`,
  };
}
