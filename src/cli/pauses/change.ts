import { createApiClient } from "../api-client.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { describePause, PAUSE_FIELDS, type ShownPause } from "./describe-pause.js";

export function changeBy(mutation: "pause" | "unpause") {
  const query = `mutation ($kind: Pausable!, $target: String!, $reason: String!) {
    change: ${mutation}(kind: $kind, target: $target, reason: $reason) { ${PAUSE_FIELDS} }
  }`;
  return async (word: string, target: string, options: OutputOptions & { reason: string }) => {
    const kind = word === "instance" ? "PROCESS_INSTANCE" : word.toUpperCase();
    const variables = JSON.stringify({ kind, target, reason: options.reason });
    const { change } = await createApiClient()<{ change: ShownPause }>(query, variables);
    printResult(options, change, describePause(change));
  };
}
