import type { AttemptEnd } from "../../kernel/commands.js";
import type { Given } from "../../kernel/commands/given.js";
import type { CaseEvent } from "../../kernel/events.js";
import type { Releases } from "../../kernel/outcome.js";
import type { DeliveryRow, Execution, Id, TaskRow, Time } from "../../kernel/rows.js";
import { commandId } from "../../kernel/steps/send.js";
import { ALERT_STEP } from "../../kernel/transition/send-alert.js";
import type { Instances } from "./instances.js";
import { madeNamesIn } from "./made-names.js";
import type { Act, ActBody, Input, RecordedTask } from "./recording.js";
import { type CaseHistory, isPassive, workOf } from "./summary.js";

/** Longer than any attempt. */
const ENDLESS_LEASE_MS = 2 ** 47;

interface Followed {
  readonly row: TaskRow;
  readonly step: string;
  readonly openedAt: Time;
  readonly openedIn: number;
  readonly acts: Act[];
  running?: Execution | undefined;
  hasEnded?: boolean;
  isSkipped?: boolean;
  wasMigrated?: boolean;
}

/** Follows a case's events, and works out what was done to each task. */
export class TaskRecorder {
  readonly #rows: Map<Id, TaskRow>;
  readonly #deliveries: Map<Id, DeliveryRow>;
  readonly #tasks = new Map<Id, Followed>();

  constructor(
    private readonly history: CaseHistory,
    private readonly releases: Pick<Releases, "get">,
  ) {
    this.#rows = new Map(history.tasks.map((task) => [task.id, task]));
    this.#deliveries = new Map(history.deliveries.map((it) => [it.taskId, it]));
  }

  noteGiven(given: Extract<Given, { taskId: Id }>, event: CaseEvent, order: number): void {
    const task = this.#tasks.get(given.taskId)!;
    const { taskId, ...command } = given;
    task.isSkipped ||= command.kind === "skipStep";
    const body = command.kind === "skipStep" ? { ...command, result: task.row.result } : command;
    act(task, event, order, body);
  }

  /** `lastOrder` is that of the last event of its transition. */
  note(event: CaseEvent, order: number, lastOrder: number): void {
    const { kind, data, taskId, version } = event;
    if (kind === "PROCESS_MIGRATED") {
      for (const task of this.#tasks.values()) task.wasMigrated ||= task.row.version >= version;
    }
    const row = taskId === null ? undefined : this.#rows.get(taskId);
    if (!row || row.step === ALERT_STEP) return;
    if (kind === "TASK_CHANGED" && !this.#tasks.has(row.id)) {
      const opened = { step: data.step, openedAt: event.at, openedIn: version };
      this.#tasks.set(row.id, { row, ...opened, acts: [] });
    }
    const task = this.#tasks.get(row.id);
    if (!task) return;
    if (kind === "TASK_CHANGED") {
      this.#noteChange(task, event, order, lastOrder);
    } else if (kind === "REVIEW_DECIDED") {
      const { result, detail } = row;
      const isStandingIn = data.decision === "CORRECT" && detail.skillInput !== undefined;
      const body: ActBody =
        isStandingIn && data.reason === null
          ? { kind: "finishTask", result, evidence: detail.evidence }
          : {
              kind: "decideReview",
              decision: data.decision,
              result,
              reason: detail.review?.reason,
            };
      act(task, event, order, body);
    } else if (kind === "DELIVERY_CHANGED" && (data.state === "SENT" || data.state === "FAILED")) {
      const { receipt, error } = this.#deliveries.get(row.id)!.detail;
      act(task, event, order, { kind: "settleDelivery", state: data.state, receipt, error });
    } else if (kind === "ALERT_RAISED" && data.text.startsWith("No live worker can run")) {
      act(task, event, order, { kind: "unserved" });
    }
  }

  #noteChange(task: Followed, event: CaseEvent<"TASK_CHANGED">, order: number, lastOrder: number) {
    const { row, running } = task;
    const { state, attempt, error } = event.data;
    if (attempt !== undefined) {
      const { executor, startedAt, expiredAt, endedAt, state, isExcused } = (task.running =
        row.detail.executions![attempt - 1]!);
      const isClaimed = row.kind === "EXTERNAL" || executor === "external";
      const leaseMs =
        state === "LOST" && !isExcused ? (expiredAt ?? endedAt!) - startedAt : ENDLESS_LEASE_MS;
      act(task, event, order, { kind: "start", leaseMs: isClaimed ? leaseMs : undefined });
    } else if (running && state !== "RUNNING") {
      task.running = undefined;
      const end = this.#endOf(row, running, event.data);
      if (end) act(task, event, order, { kind: "endAttempt", end });
      else if (running.state === "LOST") act(task, event, order, { kind: "lose" });
    }
    if (task.hasEnded || !["SUCCEEDED", "FAILED", "CANCELLED"].includes(state)) return;
    task.hasEnded = true;
    if (row.kind === "HUMAN" && !task.isSkipped) {
      if (state === "SUCCEEDED") this.#noteResult(task, event, order);
      else if (state === "FAILED" && event.actor !== null)
        act(task, event, order, { kind: "abandonTask", error: error ?? "" });
    }
    if (!isPassive(row) && (state !== "SUCCEEDED" || task.isSkipped))
      act(task, event, lastOrder + 0.5, { kind: "ended" });
  }

  /** A follow-up that ends as it opens only carries what an operator gave for its parent. */
  #noteResult(task: Followed, event: CaseEvent, order: number): void {
    const { result, detail } = task.row;
    const parent = task.openedIn === event.version && this.#tasks.get(detail.parentTaskId ?? 0);
    const skip = parent ? parent.acts.findLast(({ kind }) => kind === "skipStep") : undefined;
    if (skip) Object.assign(skip, { result });
    else
      act(parent || task, event, order, { kind: "finishTask", result, evidence: detail.evidence });
  }

  /** Undefined if no worker ended it. */
  #endOf(
    { result, detail, release, skill }: TaskRow,
    { state, error = "", attempt, isExcused }: Execution,
    told: CaseEvent<"TASK_CHANGED">["data"],
  ): AttemptEnd | undefined {
    switch (state) {
      case "SUCCEEDED":
        return { state, result, evidence: detail.evidence };
      case "TIMED_OUT":
        return { state };
      case "FAILED": {
        const { retry } = this.releases.get(release).linked.get("skill", skill!);
        const counted = detail
          .executions!.slice(0, attempt)
          .filter((it) => it.state !== "CANCELLED" && it.state !== "LOST");
        const hadNoneLeft = counted.length >= (detail.retry?.attempts ?? retry.attempts);
        const isLast = told.state !== "RETRY_WAIT";
        const code = isLast ? detail.errorCode : undefined;
        return { state, error, code, retryable: !isLast || hadNoneLeft };
      }
      case "CANCELLED":
        if (told.error === undefined) return undefined;
        return error.startsWith("The attempt did not finish")
          ? { state }
          : { state: "WITHDRAWN", why: error };
      default:
        // A replay has no outages. An attempt that is handed back does not count either.
        return isExcused && { state: "CANCELLED" };
    }
  }

  finish(instances: Instances, inputs: readonly Input[]): RecordedTask[] {
    const all = [...this.#tasks.values()].sort((one, other) => one.row.id - other.row.id);
    const quoted = new Set(madeNamesIn([inputs, all.map(({ acts }) => acts)]));
    const madeNameOf = ({ detail: { waitToken, deliveryId } }: TaskRow) => {
      const name = deliveryId ? commandId(this.history.row.ledger, deliveryId) : waitToken;
      return name && quoted.has(name) ? name : undefined;
    };
    const isWanted = ({ row, acts }: Followed) =>
      !isPassive(row) || acts.length > 0 || madeNameOf(row);
    const steps = new Set(all.filter(isWanted).map(({ step }) => step));
    return all
      .filter(({ step }) => steps.has(step))
      .map(({ row, step, openedAt, acts, wasMigrated }) => ({
        workflow: instances.workflows.get(row.workflowId)!,
        step,
        keys: row.detail.branch ?? [],
        work: workOf(row),
        input: wasMigrated ? undefined : (row.detail.skillInput ?? row.input),
        openedAt,
        succeeded: row.state === "SUCCEEDED",
        madeName: madeNameOf(row),
        acts: acts.sort((one, other) => one.order - other.order),
      }));
  }
}

function act({ acts }: Followed, { at, actor }: CaseEvent, order: number, body: ActBody): void {
  acts.push({ at, order, actor: actor ?? undefined, ...body });
}
