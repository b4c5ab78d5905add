// The rows that every step rewrites, each copied with a change. `{ ...row, ...change }` means the
// same, but V8 gives each such copy of a copy a hidden class of its own, which makes the copying
// ten times as slow and slows every later read. A literal with every field has just one class.
// So a field that a row lacks may well be there, as `undefined`.
import type { Path } from "./frames.js";
import type { Execution, Ledger, TaskDetail, TaskRow } from "./rows.js";

/** With no field left out, so that one which is added to a type cannot be forgotten here. */
type Whole<Row> = { [Name in keyof Required<Row>]: Row[Name] };

export function pathWith(path: Path, change: Partial<Path>): Path {
  const copy: Whole<Path> = {
    kind: path.kind,
    role: path.role,
    id: path.id,
    version: path.version,
    live: path.live,
    workflowId: path.workflowId,
    parent: path.parent,
    index: path.index,
    name: path.name,
    keys: path.keys,
    at: path.at,
    status: path.status,
    values: path.values,
    loops: path.loops,
    open: path.open,
    ended: path.ended,
  };
  return Object.assign(copy, change);
}

export function taskWith(task: TaskRow, change: Partial<TaskRow>): TaskRow {
  const copy: Whole<TaskRow> = {
    id: task.id,
    version: task.version,
    live: task.live,
    processId: task.processId,
    workflowId: task.workflowId,
    release: task.release,
    role: task.role,
    step: task.step,
    kind: task.kind,
    skill: task.skill,
    state: task.state,
    held: task.held,
    assignee: task.assignee,
    input: task.input,
    result: task.result,
    endedAt: task.endedAt,
    detail: task.detail,
  };
  return Object.assign(copy, change);
}

export function detailWith(
  detail: TaskDetail,
  change: Partial<TaskDetail> | undefined,
  more?: Partial<TaskDetail>,
): TaskDetail {
  const copy: Whole<TaskDetail> = {
    workflow: detail.workflow,
    frameId: detail.frameId,
    stepVersion: detail.stepVersion,
    skillVersion: detail.skillVersion,
    branch: detail.branch,
    history: detail.history,
    executions: detail.executions,
    retry: detail.retry,
    timeoutMs: detail.timeoutMs,
    idempotencyKey: detail.idempotencyKey,
    parentTaskId: detail.parentTaskId,
    trace: detail.trace,
    skillInput: detail.skillInput,
    error: detail.error,
    errorCode: detail.errorCode,
    evidence: detail.evidence,
    attached: detail.attached,
    waitToken: detail.waitToken,
    dueAt: detail.dueAt,
    wakeAt: detail.wakeAt,
    listens: detail.listens,
    review: detail.review,
    actor: detail.actor,
    deliveryId: detail.deliveryId,
    undoId: detail.undoId,
    doomed: detail.doomed,
  };
  return Object.assign(copy, change, more);
}

export function executionWith(execution: Execution, change: Partial<Execution>): Execution {
  const copy: Whole<Execution> = {
    attempt: execution.attempt,
    state: execution.state,
    token: execution.token,
    worker: execution.worker,
    executor: execution.executor,
    caseVersion: execution.caseVersion,
    inputHash: execution.inputHash,
    error: execution.error,
    model: execution.model,
    toolCalls: execution.toolCalls,
    startedAt: execution.startedAt,
    endedAt: execution.endedAt,
  };
  return Object.assign(copy, change);
}

export function ledgerWith(ledger: Ledger, change: Partial<Ledger>): Ledger {
  const copy: Whole<Ledger> = {
    at: ledger.at,
    lastId: ledger.lastId,
    salt: ledger.salt,
    release: ledger.release,
    begun: ledger.begun,
    changed: ledger.changed,
    instances: ledger.instances,
    backlog: ledger.backlog,
    surge: ledger.surge,
    replay: ledger.replay,
  };
  return Object.assign(copy, change);
}

/** For any other record that is often copied. Slower, but its copies share a class too. */
export function patched<Base extends object>(base: Base, change: Partial<Base>): Base {
  return Object.assign({}, base, change);
}
