import type { Schedule } from "../../api/types/schedule.js";
import { createApiClient } from "../api-client.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { describeSchedule, SCHEDULE_FIELDS } from "./describe-schedule.js";

export async function run(options: OutputOptions): Promise<void> {
  const query = `{ schedules { ${SCHEDULE_FIELDS} } }`;
  const { schedules } = await createApiClient()<{ schedules: Schedule[] }>(query, "{}");
  const text = schedules.map(describeSchedule).join("\n");
  printResult(options, schedules, text || "There are no schedules.");
}
