import { createApiClient } from "../api-client.js";
import { printResult } from "../terminal/output.js";
import { findOpenTask, type RepairOptions } from "./find-parts.js";

const MOVE = `mutation ($id: ID!, $to: DateTime!, $reason: String!) {
  task: moveTimer(taskId: $id, to: $to, reason: $reason) { id step state dueAt }
}`;

export async function run(
  type: string,
  key: string[],
  options: RepairOptions & { step: string; to: string },
): Promise<void> {
  const { step, to, reason } = options;
  const api = createApiClient();
  const id = await findOpenTask(api, type, key, step);
  const { task } = await api<{ task: object }>(MOVE, JSON.stringify({ id, to, reason }));
  printResult(options, task, `Moved the timer of ${step} to ${to}.`);
}
