import { assert } from "chai";
import { CaseState, TABLE_NAMES } from "../../../src/kernel/state/case-state.js";
import { isTerminal, TASK_MOVES } from "../../../src/kernel/tasks/task-states.js";

export const asJson = (value) => JSON.parse(JSON.stringify(value ?? null));

/** The state that a process with an empty cache would load. */
export function reloaded({ state }) {
  if (state.case.version === 0) return CaseState.empty(state.case);
  const lists = TABLE_NAMES.map((table) => [table, [...state.tables[table].values()].reverse()]);
  return CaseState.load(asJson(state.case), asJson(Object.fromEntries(lists)));
}

/** Holds each transition of one case to the invariants, given them in order. */
export function watcher(subject) {
  const tasks = new Map();
  const undone = new Set();
  let version = 0;

  let paused = [];

  return ({ changes, started }) => {
    if (!changes) return;
    const { state } = subject;
    const stillPaused = paused.filter((id) => state.isPaused(id));
    paused = state.tables.processes.keys().filter((id) => state.isPaused(id));
    checkPauses(state, stillPaused, changes, started);
    assert(changes.case.version === ++version, "versions have no gap");
    assert(changes.events.length > 0, "a transition has an event");
    for (const task of changes.tasks) {
      const before = tasks.get(task.id);
      tasks.set(task.id, task);
      checkTask(task, before);
      if (before?.state === task.state) continue;
      const isTold = changes.events.some(
        (it) => it.taskId === task.id && it.data.state === task.state,
      );
      assert(isTold, "a change of state has its event");
      const { undoId } = task.detail;
      if (undoId === undefined || task.state !== "SUCCEEDED") continue;
      assert(!undone.has(undoId), "an undo runs once");
      undone.add(undoId);
    }
    for (const { message, detail } of changes.dispatches) {
      const takers = detail.decisions.flatMap((it) => it.taskIds ?? []);
      assert(message === "All" || takers.length <= 1, "one wait takes a message");
    }
    checkLiveRows(subject.state);
  };
}

function checkPauses(state, paused, { events }, started) {
  assert(
    !started.some(({ task }) => paused.includes(task.processId)),
    "a paused instance starts no attempt",
  );
  const isTimed = ({ kind, data }) => kind === "TASK_OVERDUE" || data.reason === "its time ran out";
  assert(
    !events.some((it) => paused.includes(it.processId) && isTimed(it)),
    "the timers of a paused instance wait",
  );
  for (const { detail } of state.tables.deliveries.values()) {
    assert(
      Boolean(detail.paused) === state.isPaused(detail.source.processId),
      "a send waits just while its instance is paused",
    );
  }
}

function checkTask({ state, result, detail: { history, executions = [] } }, before) {
  if (before && isTerminal(before.state)) {
    assert(state === before.state && result === before.result, "a terminal task never changes");
  }
  assert(history.at(-1) === state, "a history ends in the state");
  const isAllowed = (to, index) => TASK_MOVES[history[index]].includes(to);
  assert(history.slice(1).every(isAllowed), "a task makes only allowed moves");
  const count = (wanted) => executions.filter((it) => it.state === wanted).length;
  assert(
    count("RUNNING") === (state === "RUNNING" ? 1 : 0),
    "a running task has one live execution",
  );
  assert(count("SUCCEEDED") <= 1, "a task has one accepted result");
}

function checkLiveRows({ tables, case: { ledger } }) {
  const { processes, workflows, tasks, frames, alerts } = tables;
  const holds = [...frames.values()].filter(({ kind }) => kind === "hold");
  for (const { id, processId, state } of workflows.values()) {
    const own = [...tasks.values()].filter((task) => task.workflowId === id);
    const isHeld = holds.some((hold) => hold.workflowId === id);
    assert(processes.has(processId), "a live workflow's process is live");
    assert(own.filter((task) => task.detail.undoId).length <= 1, "undos run one at a time");
    assert((state === "HELD") === isHeld, "HELD means that something waits for an operator");
    assert(own.length > 0 || isHeld || ledger.backlog, "a workflow that looks active can move");
  }
  for (const { id, workflowId, held } of tasks.values()) {
    assert(workflows.has(workflowId), "an instance that has ended has no open task");
    const hasHold = holds.some(({ cause, subject }) => cause.on === "task" && subject === id);
    assert(held === hasHold, "a held task has a hold");
  }
  for (const { kind, alertId, workflowId, status, open } of frames.values()) {
    assert(kind !== "hold" || alerts.has(alertId), "a hold has its alert");
    assert(!workflowId || workflows.has(workflowId), `no ${kind} is left behind`);
    if (kind !== "path" || ledger.backlog) continue;
    assert(status !== "ready", "no path is left ready to run");
    assert(!open || tasks.has(open.child) || frames.has(open.child), "an open step has its task");
  }
}
