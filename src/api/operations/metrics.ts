import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { endedAttempts } from "../../runtime/work/attempts.js";
import { COMMITS, type CommitNotice } from "../../store/cases/commit-batch.js";
import { isTransient } from "../../store/failures.js";
import type { Health } from "../../store/health.js";
import { type GaugeName, GAUGES, type GaugeReadings } from "../../store/upkeep/gauges.js";

const COMMIT_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** Node's own, of which a process has one set. They cannot be stopped. */
const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });

/** What this process has done, and what the database holds at the moment of asking. */
export class Metrics {
  readonly #health: Health;
  readonly #registry = new Registry();
  readonly #commitSeconds;
  readonly #writes;

  constructor(health: Health) {
    const registers = [this.#registry];
    this.#health = health;
    this.#commitSeconds = new Histogram({
      name: "waybill_commit_seconds",
      help: "The time of a statement that commits cases",
      buckets: COMMIT_SECONDS,
      registers,
    });
    this.#writes = new Counter({
      name: "waybill_case_writes_total",
      help: "Writes of one case, which won or lost their commit",
      labelNames: ["outcome"],
      registers,
    });
    new Counter({
      name: "waybill_attempts_total",
      help: "Attempts that have ended in this process",
      labelNames: ["state"],
      registers,
      collect() {
        this.reset();
        for (const [state, count] of endedAttempts) this.inc({ state }, count);
      },
    });
    COMMITS.subscribe(this.#onCommit);
  }

  close(): void {
    COMMITS.unsubscribe(this.#onCommit);
  }

  /** With the database away it says so, and leaves out its gauges rather than repeat old ones. */
  async scrape(): Promise<{ type: string; text: string }> {
    const readings = await this.#health.readGauges().catch((error: unknown) => {
      if (!isTransient(error)) throw error;
      return undefined;
    });
    const all = Registry.merge([this.#registry, gaugesOf(readings), ofProcess]);
    return { type: all.contentType, text: await all.metrics() };
  }

  readonly #onCommit = (notice: unknown): void => {
    const { ms, cases, lost } = notice as CommitNotice;
    this.#commitSeconds.observe(ms / 1000);
    this.#writes.inc({ outcome: "won" }, cases - lost);
    this.#writes.inc({ outcome: "lost" }, lost);
  };
}

function gaugesOf(readings: GaugeReadings | undefined): Registry {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []) =>
    new Gauge({ name: `waybill_${name}`, help, labelNames, registers: [registry] });
  gauge("database_up", "Whether the database answered this scrape").set(readings ? 1 : 0);
  if (!readings) return registry;

  gauge("database_restored", "Whether all work waits for `db restored`").set(+readings.isRestored);
  gauge("workers", "Workers with a recent heartbeat").set(readings.workers);
  gauge("jobs_waiting", "Calls to look at a case that no worker has taken").set(readings.jobs);
  gauge("jobs_lag_seconds", "How long the oldest of them has waited").set(readings.jobLagSeconds);
  gauge("feed_lag_commits", "Commits that subscribers cannot see yet").set(readings.unsequenced);
  for (const [name, { help }] of Object.entries(GAUGES)) {
    const byTenant = gauge(name, help, ["tenant"]);
    for (const row of readings.tenants)
      byTenant.set({ tenant: row.tenant }, row[name as GaugeName]);
  }
  return registry;
}
