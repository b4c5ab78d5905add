import { setImmediate as nextTurn } from "node:timers/promises";
import type { Migrate } from "../../kernel/commands.js";
import { decide } from "../../kernel/decide.js";
import type { Context, LinkedRelease, Migration, Releases } from "../../kernel/outcome.js";
import type { CaseAddress, Id } from "../../kernel/rows.js";
import type { CaseState } from "../../kernel/state/case-state.js";
import { NO_TABLES } from "../../rules/tables/table-version.js";
import { loadEachCase } from "../../store/cases/load-each-case.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../values/refusal.js";
import type { Engine } from "../engine.js";

export interface MigrationServices {
  readonly engine: Engine;
  readonly database: Database;
}

export interface Instance {
  readonly id: Id;
  readonly address: CaseAddress;
  readonly version: number;
}

export interface PlanRequest extends Pick<Migrate, "renames" | "results"> {
  readonly tenant: string;
  readonly target: LinkedRelease;
  /** The release in force, or one that would be if it were deployed. */
  readonly current: LinkedRelease;
}

export interface Plan extends Omit<Migration, "state"> {
  readonly state: "READY" | "BLOCKED" | "CONFLICT";
}

/** Few enough that other work gets its turn every few milliseconds. */
const CASES_AT_ONCE = 100;

/** Migrates each instance in a copy of its case that is then thrown away. */
export async function planMigrations(
  { engine, database }: MigrationServices,
  request: PlanRequest,
  instances: readonly Instance[],
): Promise<Plan[]> {
  const { tenant, target, current } = request;
  const linked = new Map([target, current].map((release) => [release.number, release]));
  const releases: Releases = { current, get: (number) => linked.get(number)! };
  const plans: Plan[] = [];
  let tables = { count: 0, source: NO_TABLES };
  for (let first = 0; first < instances.length; first += CASES_AT_ONCE) {
    const batch = instances.slice(first, first + CASES_AT_ONCE);
    const wanted = batch.map(({ address }) => ({ tenant, address }));
    for await (const [index, snapshot] of loadEachCase(database, current.linked.limits, wanted)) {
      for (const number of snapshot.state.releases()) {
        if (!linked.has(number)) linked.set(number, (await engine.releases.get(tenant, number))!);
      }
      const declared = [...linked.values()].flatMap((it) => it.linked.all("table"));
      if (declared.length > tables.count) {
        const names = declared.map(({ name }) => name);
        tables = { count: declared.length, source: await engine.tables.newest(tenant, names) };
      }
      const context = { now: engine.now(), seed: "plan", tables: tables.source };
      plans[first + index] = planOne(releases, snapshot.state, batch[index]!, request, context);
    }
    await nextTurn();
  }
  return plans;
}

function planOne(
  releases: Releases,
  state: CaseState,
  instance: Instance,
  request: PlanRequest,
  context: Context,
): Plan {
  const { target, renames, results } = request;
  const version = state.case.ledger.instances[instance.id] ?? instance.version;
  const move = { processId: instance.id, toRelease: target.number, renames, results };
  for (;;) {
    const command = { kind: "migrate", ...move, reason: "a plan" } as const;
    const { answer } = decide(releases, state, command, context);
    if (answer === "again") continue;
    if (answer instanceof Refusal) throw answer;
    const migration = answer.migration!;
    return {
      ...migration,
      version,
      state: migration.state === "MIGRATED" ? "READY" : migration.state,
    };
  }
}
