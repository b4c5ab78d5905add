import { createApiClient } from "../api-client.js";
import { printResult } from "../terminal/output.js";
import { findProcess, type RepairOptions } from "./find-parts.js";

const DISMISS = `mutation ($id: ID!, $alerts: [ID!], $reason: String!) {
  instance: dismissFailures(id: $id, alerts: $alerts, reason: $reason) { id state }
}`;

export async function run(
  type: string,
  key: string[],
  options: RepairOptions & { process?: string; alert?: string[] },
): Promise<void> {
  const { process, alert: alerts, reason } = options;
  const api = createApiClient();
  const id = await findProcess(api, type, key, process);
  const variables = JSON.stringify({ id, alerts, reason });
  const { instance } = await api<{ instance: { state: string } }>(DISMISS, variables);
  printResult(options, instance, `Dismissed. The process is ${instance.state}.`);
}
