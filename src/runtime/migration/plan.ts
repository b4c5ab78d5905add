import type { Migrate } from "../../kernel/commands.js";
import { decide } from "../../kernel/decide.js";
import type { LinkedRelease, Migration } from "../../kernel/outcome.js";
import type { CaseAddress, Id } from "../../kernel/rows.js";
import { Refusal } from "../../values/refusal.js";
import { type CaseCopy, type CopyServices, readCopies } from "../case-copies.js";

export type MigrationServices = CopyServices;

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

export interface MigrationPlan extends Omit<Migration, "state"> {
  readonly state: "READY" | "BLOCKED" | "CONFLICT";
}

/** Migrates each instance in a copy of its case that is then thrown away. */
export async function planMigrations(
  services: MigrationServices,
  request: PlanRequest,
  instances: readonly Instance[],
): Promise<MigrationPlan[]> {
  const { tenant, target, current } = request;
  const plans: MigrationPlan[] = [];
  for await (const copy of readCopies(services, tenant, [current, target], instances)) {
    plans[copy.index] = planOne(copy, instances[copy.index]!, request);
  }
  return plans;
}

function planOne(
  { releases, state, context }: CaseCopy,
  instance: Instance,
  request: PlanRequest,
): MigrationPlan {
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
