import type { Schedule } from "../../api/types/schedule.js";
import { createApiClient } from "../api-client.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { describeSchedule, SCHEDULE_FIELDS } from "./describe-schedule.js";

const FIRE = `mutation ($name: String!, $reason: String!, $tick: DateTime) {
  fired: fireSchedule(name: $name, reason: $reason, tick: $tick) { ${SCHEDULE_FIELDS} }
}`;

export async function run(
  name: string,
  options: OutputOptions & { reason: string; tick?: string },
): Promise<void> {
  const variables = JSON.stringify({ name, reason: options.reason, tick: options.tick });
  const { fired } = await createApiClient()<{ fired: Schedule }>(FIRE, variables);
  printResult(options, fired, describeSchedule(fired));
  if (fired.lastFiring?.error) process.exitCode = 1;
}
