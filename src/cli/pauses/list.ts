import { createApiClient } from "../api-client.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { describePause, PAUSE_FIELDS, type ShownPause } from "./describe-pause.js";

export async function run(options: OutputOptions): Promise<void> {
  const query = `{ pauses { ${PAUSE_FIELDS} } pausedInstanceCount }`;
  type Answer = { pauses: ShownPause[]; pausedInstanceCount: number };
  const { pauses, pausedInstanceCount } = await createApiClient()<Answer>(query, "{}");
  const lines = pauses.map(describePause);
  const more =
    pausedInstanceCount - pauses.filter(({ kind }) => kind === "PROCESS_INSTANCE").length;
  if (more > 0) lines.push(`${more} older instances are paused too.`);
  printResult(options, pauses, lines.join("\n") || "Nothing is paused.");
}
