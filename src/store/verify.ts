import type { CaseAddress, Id } from "../kernel/rows.js";
import { DEFAULT_LIMITS } from "../values/limits.js";
import { loadEachCase } from "./cases/load-each-case.js";
import type { Database } from "./database.js";
import { SEARCH_INVARIANTS } from "./finding/search-invariants.js";
import { verifyEntries } from "./indexes/verify-entries.js";
import { INVARIANTS } from "./invariants.js";
import { inTransaction, LIFT_TIMEOUTS } from "./transaction.js";

export interface Violation {
  readonly invariant: string;
  readonly tenant: string;
  /** Null if it is a table's. */
  readonly caseId: Id | null;
  readonly detail: string;
}

/** Enough to show what is wrong, however much is. */
const MOST_FOR_EACH = 100;
const CASES_AT_ONCE = 256;

/** Checks the invariants. It changes nothing, and the database may be in use meanwhile. */
export async function verifyDatabase(database: Database): Promise<Violation[]> {
  const violations = await findSleepers(database);
  violations.push(...(await verifyEntries(database, MOST_FOR_EACH)));
  for (const { invariant, sql } of [...INVARIANTS, ...SEARCH_INVARIANTS]) {
    const { rows } = await inTransaction(database.pool, async (client) => {
      await client.query(LIFT_TIMEOUTS);
      return client.query<Omit<Violation, "invariant">>(
        `select tenant, case_id as "caseId", detail
       from (${sql}) found (tenant, case_id, detail) limit ${MOST_FOR_EACH}`,
      );
    });
    violations.push(...rows.map((row) => ({ invariant, ...row })));
  }
  return violations;
}

interface Sleeper {
  readonly tenant: string;
  readonly id: Id;
  readonly stamp: number;
  readonly address: CaseAddress;
}

/** Only the kernel knows whether a case can move, so those with no `wake_at` are loaded. */
async function findSleepers(database: Database): Promise<Violation[]> {
  const violations: Violation[] = [];
  let last: Sleeper | undefined;
  do {
    const { rows } = await database.pool.query<Sleeper>(
      `select tenant, id, stamp, json_build_object('type', type, 'key', key::json) as address
       from waybill.cases where wake_at isnull and (tenant, id) > ($1, $2)
       order by tenant, id limit ${CASES_AT_ONCE}`,
      [last?.tenant ?? "", last?.id ?? 0],
    );
    for await (const [index, snapshot] of loadEachCase(database, DEFAULT_LIMITS, rows)) {
      const { tenant, id, stamp } = rows[index] as Sleeper;
      const { state } = snapshot;
      const reasons = [
        state.dueAt !== null && "a timer",
        state.readySkills().length > 0 && "a ready task",
        state.running().length > 0 && "a running attempt",
        state.relays(1).length > 0 && "a message to publish",
      ].filter(Boolean);
      if (snapshot.stamp !== stamp || reasons.length === 0) continue;
      const detail = `It has no wake_at, but has ${reasons.join(" and ")}`;
      violations.push({ invariant: "a case that can move wakes", tenant, caseId: id, detail });
    }
    last = rows.at(-1);
  } while (last && violations.length < MOST_FOR_EACH);
  return violations;
}
