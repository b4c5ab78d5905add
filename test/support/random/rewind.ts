/** A rewind of a case in memory, with the history that the API would read from the database. */
export function rewindOf(subject, workflowId, toStep, execute) {
  const tasks = [...subject.rows.tasks.values()]
    .filter((task) => task.workflowId === workflowId && task.detail.undoId === undefined)
    .map(({ id, step, detail }) => ({
      id,
      step,
      keys: detail.branch ?? [],
      hasBegun: !!detail.executions,
    }));
  const history = { version: subject.state.case.version, tasks, messages: [] };
  const command = { kind: "rewind", workflowId, toStep, history, dryRun: false, reason: "why" };
  const taskIds = execute({ ...command, dryRun: true }).rewind?.taskIds ?? [];
  const dispatches = [...subject.rows.dispatches.values()];
  const messages = dispatches.filter(
    ({ id, live, detail }) =>
      !live &&
      detail.decisions.some((decision) => decision.taskIds?.some((it) => taskIds.includes(it))) &&
      !dispatches.some((other) => other.detail.copyOf === id),
  );
  return { ...command, history: { ...history, version: subject.state.case.version, messages } };
}
