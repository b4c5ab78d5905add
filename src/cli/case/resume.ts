import { createApiClient } from "../api-client.js";
import { printResult } from "../terminal/output.js";
import { findProcess, type RepairOptions } from "./find-parts.js";

interface Retry {
  workflow: string | null;
  rule: string | null;
  alert: { id: string; text: string } | null;
}

const ON_RESUME = `query ($id: ID!) {
  processInstance(id: $id) { onResume { workflow rule dismissible alert { id text } } }
}`;
const RESUME = `mutation ($id: ID!, $reason: String!) { resumeProcess(id: $id, reason: $reason) { id } }`;

export async function run(
  type: string,
  key: string[],
  options: RepairOptions & { process?: string },
): Promise<void> {
  const { process, dryRun, reason } = options;
  const api = createApiClient();
  const id = await findProcess(api, type, key, process);
  const answer = await api<{ processInstance: { onResume: Retry[] } }>(
    ON_RESUME,
    JSON.stringify({ id }),
  );
  const retries = answer.processInstance.onResume;
  if (!dryRun) await api(RESUME, JSON.stringify({ id, reason }));
  const end = dryRun ? "Nothing has changed: this was a dry run." : "Resumed.";
  const lines = retries.length > 0 ? retries.map(describe) : ["There is nothing to try again."];
  printResult(options, retries, [...lines, end].join("\n"));
}

function describe({ workflow, rule, alert }: Retry): string {
  const effect = workflow ? `Starts ${workflow} again` : rule ? `Tries ${rule} again` : "Goes on";
  // In quotes, someone else's text cannot steer the terminal.
  return alert ? `${effect}: ${JSON.stringify(alert.text)} (alert ${alert.id})` : effect;
}
