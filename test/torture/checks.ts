import { isDeepStrictEqual as equal } from "node:util";
import { KINDS, upTo } from "./jobs.js";

/** The pack's `concurrency`. */
const SLOTS = 3;

export const indexBy = (rows, field) => new Map(rows.map((row) => [row[field], row]));
const accepted = (task) => task?.executions?.filter(({ state }) => state === "SUCCEEDED") ?? [];
const show = JSON.stringify;

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) groups.set(keyOf(row), [...(groups.get(keyOf(row)) ?? []), row]);
  return groups;
}

/** Each compares what callers were `told` with what is `stored`, and yields what is wrong. */
export const CHECKS = {
  *"no acknowledged message is lost"({ told, stored }) {
    const dispatches = indexBy(stored.dispatches, "id");
    for (const { no, messageId, dispatchId } of told.messages) {
      const found = dispatches.get(dispatchId);
      if (found?.no !== no || found.messageId !== messageId) yield `${no} lacks ${messageId}`;
    }
  },

  *"the decision that was acknowledged stands, and none that was refused"({ told, stored }) {
    const reviews = indexBy(stored.tasks, "reviewId");
    for (const { id, correction, outcome } of told.decisions) {
      const stands = reviews.get(id)?.result === correction;
      if (outcome === (stands ? "refused" : "accepted")) {
        yield `Correction ${correction} was ${outcome}, and the review is ${show(reviews.get(id))}`;
      }
    }
  },

  *"an external result counts just if it was acknowledged"({ told, stored }) {
    const tasks = indexBy(stored.tasks, "id");
    for (const { taskId, attempt, outcome } of told.completions) {
      const counts = tasks.get(taskId)?.result?.attempt === attempt;
      if (outcome === (counts ? "refused" : "accepted")) {
        yield `Attempt ${attempt} was ${outcome}, and the task is ${show(tasks.get(taskId))}`;
      }
    }
  },

  *"every case finishes once, with the right facts"({ told, stored }) {
    const cases = indexBy(stored.cases, "no");
    const processes = groupBy(stored.processes, ({ no }) => no);
    const reviews = stored.tasks.filter(({ kind }) => kind === "REVIEW");
    const corrections = indexBy(reviews, "no");
    for (const { no, kind, size, hub } of told.jobs) {
      const states = processes.get(no)?.map(({ state }) => state);
      const total = corrections.get(no)?.result ?? 0;
      const facts = { no, hub, total, notes: [], ...KINDS[kind].facts(size) };
      if (!equal(states, ["COMPLETED"]) || !equal(cases.get(no).facts, facts)) {
        yield `${kind} of size ${size} is ${show(states)} with ${show(cases.get(no))}`;
      }
    }
  },

  *"no step opens twice, and no result counts twice"({ told, stored }) {
    const tasks = groupBy(stored.tasks, ({ no }) => no);
    for (const { no, kind, size } of told.jobs.filter((job) => job.kind !== "REPAIR")) {
      const steps = tasks.get(no)?.length;
      if (steps !== KINDS[kind].steps(size)) yield `${no}, ${kind} of ${size}, has ${steps} tasks`;
    }
    for (const task of stored.tasks) {
      const wasRewound = task.step === "prepared" && task.state === "CANCELLED";
      if (task.executions && !wasRewound && accepted(task).length !== 1) yield show(task);
    }
  },

  *"no worker commits without its lease"({ stored }) {
    const processOf = new Map();
    for (const task of stored.tasks) {
      for (const { attempt, worker } of accepted(task)) {
        if (!processOf.has(worker)) processOf.set(worker, task.result.worker);
        const receipt = { value: task.input.value, worker: processOf.get(worker), attempt };
        if (!equal(task.result, receipt)) yield show(task);
      }
    }
  },

  *"a handler runs once for each attempt, and only for one that is stored"({ stored }) {
    const tasks = indexBy(stored.tasks, "id");
    const begun = new Set();
    for (const { what, taskId, attempt } of stored.journal) {
      if (what !== "began") continue;
      const name = `Attempt ${attempt} of ${taskId}`;
      if (begun.has(name)) yield `${name} ran twice`;
      if (!tasks.get(taskId)?.executions?.[attempt - 1]) yield `${name} is not stored`;
      begun.add(name);
    }
  },

  *"undos run one at a time, newest first"({ stored }) {
    const undos = stored.tasks.filter(({ step }) => /^(first|second|third)\.undo$/.test(step));
    for (const [no, tasks] of groupBy(undos, (task) => task.no)) {
      const values = tasks.map(({ input }) => input.value);
      const overlap = tasks.some(
        (task, index) => task.executions?.[0].startedAt < tasks[index - 1]?.endedAt,
      );
      if (overlap || !equal(values, [-3, -2, -1])) yield `${no} has ${show(tasks)}`;
    }
  },

  *"a rewind undoes just what it takes back, and a repaired step ends once"({ told, stored }) {
    const tasks = groupBy(stored.tasks, ({ no }) => no);
    for (const { no } of told.jobs.filter(({ kind }) => kind === "REPAIR")) {
      const done = (name) =>
        tasks.get(no).filter(({ step, state }) => step === name && state === "SUCCEEDED").length;
      const undos = done("prepared.undo");
      const counts = [done("prepared") - undos, done("long"), done("paper")];
      if (undos === 0 || !equal(counts, [1, 1, 1])) yield `${no} has ${show(tasks.get(no))}`;
    }
  },

  *"no timer fires early"({ stored }) {
    for (const task of stored.tasks) {
      const isTimer = task.step === "nap" || task.step === "silence";
      if (isTimer && !(task.endedAt >= task.dueAt && task.dueAt > 0)) yield show(task);
    }
  },

  *"a skill keeps to its concurrency"({ stored }) {
    const running = new Set();
    for (const { task, state } of stored.slotStates) {
      if (state === "RUNNING") running.add(task);
      else running.delete(task);
      if (running.size > SLOTS) yield `Tasks ${show([...running])} ran at once`;
    }
  },

  *"a publish between cases arrives once and in order"({ told, stored }) {
    const cases = indexBy(stored.cases, "no");
    for (const { no, size, hub } of told.jobs.filter(({ kind }) => kind === "RELAY")) {
      const parcels = cases.get(hub)?.facts.parcels.filter(({ sender }) => sender === no);
      const numbers = parcels?.map(({ number }) => number);
      if (!equal(numbers, upTo(size))) yield `${hub} got ${show(numbers)} of ${size} from ${no}`;
    }
  },

  *"a subscriber that resumes from its cursor sees each completion once"({ told }) {
    const seen = groupBy(told.events, ({ caseKey }) => caseKey[0]);
    for (const { no } of told.jobs) {
      if (seen.get(no)?.length !== 1) yield `${no} was seen ${seen.get(no)?.length ?? 0} times`;
    }
  },

  "db verify is clean": ({ stored }) => stored.violations,

  "no process crashes or logs an error, and no caller gets one": ({ complaints }) => complaints,
};
