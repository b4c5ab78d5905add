import { SetupError } from "../../app/setup-error.js";
import { createApiClient } from "../api-client.js";
import { printResult } from "../terminal/output.js";
import { findOpenTask, type RepairOptions } from "./find-parts.js";

const SKIP = `mutation ($id: ID!, $result: JSON, $reason: String!) {
  task: skipStep(taskId: $id, result: $result, reason: $reason) { id step state result }
}`;

export async function run(
  type: string,
  key: string[],
  options: RepairOptions & { step: string; result?: string },
): Promise<void> {
  const { step, result = "null", reason } = options;
  try {
    JSON.parse(result);
  } catch (error) {
    throw new SetupError(
      `--result is not JSON, where a text needs quotes: ${(error as Error).message}`,
    );
  }
  const api = createApiClient();
  const id = await findOpenTask(api, type, key, step);
  // The result goes as it was written, so that no long number is rounded.
  const variables = `{"id":"${id}","reason":${JSON.stringify(reason)},"result":${result}}`;
  const { task } = await api<{ task: object }>(SKIP, variables);
  printResult(options, task, `Skipped ${step}.`);
}
