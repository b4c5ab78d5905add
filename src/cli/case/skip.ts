import { createApiClient } from "../api-client.js";
import { printResult } from "../terminal/output.js";
import { findOpenTask, type RepairOptions } from "./find-parts.js";
import { jsonOption } from "./json-option.js";

const SKIP = `mutation ($id: ID!, $result: JSON, $reason: String!) {
  task: skipStep(taskId: $id, result: $result, reason: $reason) { id step state result }
}`;

export async function run(
  type: string,
  key: string[],
  options: RepairOptions & { step: string; result?: string },
): Promise<void> {
  const { step, result, reason } = options;
  const api = createApiClient();
  const id = await findOpenTask(api, type, key, step);
  const variables = jsonOption("result", result, { id, reason });
  const { task } = await api<{ task: object }>(SKIP, variables);
  printResult(options, task, `Skipped ${step}.`);
}
