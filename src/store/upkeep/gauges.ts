import type { Queryable } from "../database.js";
import { UNSEQUENCED_COMMITS } from "../feed/sequence.js";
import { IS_PAUSED_INSTANCE, IS_PAUSED_SCHEDULE } from "../work/pauses.js";
import { IS_RESTORED } from "./origin.js";

const NOW_MS = "extract(epoch from now()) * 1000";

function counted(table: string, condition: string): string {
  return `select count(*) from waybill.${table} where tenant = t.tenant and ${condition}`;
}

/** An id is its row's time of creation in microseconds. */
function oldest(table: string, condition: string): string {
  return `select (${NOW_MS} - min(id + 0) / 1000) / 1000 from waybill.${table}
    where tenant = t.tenant and ${condition}`;
}

/** Each reads an index of what is open, so none grows with history. */
export const GAUGES = {
  tasks_ready: {
    help: "Tasks that wait for a worker",
    sql: counted("tasks", "state = 'PLANNED' and not paused"),
  },
  tasks_ready_age_seconds: {
    help: "The age of the oldest task that waits for a worker",
    sql: oldest("tasks", "state = 'PLANNED' and not paused"),
  },
  tasks_running: {
    help: "Tasks with an attempt under way",
    sql: counted("tasks", "state = 'RUNNING'"),
  },
  tasks_held: { help: "Tasks that wait for an operator", sql: counted("tasks", "held") },
  processes_held: {
    help: "Process instances that wait for an operator",
    sql: counted("processes", "state = 'HELD'"),
  },
  processes_paused: {
    help: "Process instances that are paused",
    sql: counted("processes", IS_PAUSED_INSTANCE),
  },
  schedules_paused: {
    help: "Schedules that are paused",
    sql: counted("cases", IS_PAUSED_SCHEDULE),
  },
  skills_paused: { help: "Skills that are paused", sql: counted("pauses", "kind = 'SKILL'") },
  channels_paused: { help: "Channels that are paused", sql: counted("pauses", "kind = 'CHANNEL'") },
  alerts_open: { help: "Open alerts", sql: counted("alerts", "live") },
  deliveries_waiting: {
    help: "Deliveries that are ACCEPTED",
    sql: counted("deliveries", "state = 'ACCEPTED'"),
  },
  deliveries_waiting_age_seconds: {
    help: "The age of the oldest delivery that is ACCEPTED",
    sql: oldest("deliveries", "state = 'ACCEPTED'"),
  },
  deliveries_unknown: {
    help: "Deliveries that may or may not have been sent",
    sql: counted("deliveries", "state = 'UNKNOWN'"),
  },
  webhooks_waiting: {
    help: "Acknowledged webhooks that have not wholly reached their case",
    sql: counted("inbox", "true"),
  },
  scheduler_lag_seconds: {
    help: "How long the most overdue case has waited for the scheduler",
    sql: `select (${NOW_MS} - min(wake_at)) / 1000 from waybill.cases
      where tenant = t.tenant and wake_at notnull`,
  },
};

export type GaugeName = keyof typeof GAUGES;

export interface GaugeReadings {
  readonly tenants: readonly (Record<GaugeName, number> & { readonly tenant: string })[];
  readonly isRestored: boolean;
  readonly workers: number;
  readonly jobs: number;
  readonly jobLagSeconds: number;
  readonly unsequenced: number;
}

const COLUMNS = Object.entries(GAUGES).map(
  ([name, { sql }]) => `greatest((${sql}), 0)::float8 as ${name}`,
);

export async function readGauges(client: Queryable): Promise<GaugeReadings> {
  const { rows } = await client.query<GaugeReadings>(`
    select
      (select coalesce(json_agg(g), '[]') from (
        select tenant, ${COLUMNS.join(", ")} from waybill.tenants t
      ) g) as tenants,
      ${IS_RESTORED} as "isRestored",
      (select count(*) from waybill.workers where heartbeat_at > now() - interval '10 s') as workers,
      (select count(*) from (${UNSEQUENCED_COMMITS}) waiting) as unsequenced,
      count(*) as jobs,
      greatest(extract(epoch from now() - min(run_at)), 0)::float8 as "jobLagSeconds"
    from graphile_worker.jobs where locked_at isnull`);
  return rows[0]!;
}
