import type { CaseRow, IndexValue } from "../../kernel/rows.js";
import { indexesOf, standingOf, valuesUnder } from "../../kernel/transition/index-values.js";
import { link } from "../../rules/link.js";
import type { Database, Queryable } from "../database.js";
import { readRelease } from "../deploy/releases.js";
import { wholeFacts } from "../facts/fact-sql.js";
import { NewerFormat } from "../formats.js";
import { readInBatches } from "../read-in-batches.js";
import { inTransaction, LIFT_TIMEOUTS } from "../transaction.js";
import type { Violation } from "../verify.js";

const INVARIANT = "a case is under just the values of its indexes";

interface StoredCase extends CaseRow {
  readonly entries: readonly IndexValue[] | null;
}

/** Those of the tenant's cases that have an entry, or are live and of a type that has an index. */
const CASES = `
  select c.id, c.type, c.key::json, ${wholeFacts("c")} as facts, c.ledger, e.entries
  from waybill.cases c left join (
    select case_id, json_agg(json_build_object('index', name, 'value', value)) as entries
    from waybill.index_entries where tenant = $1 group by case_id
  ) e on e.case_id = c.id
  where c.tenant = $1
    and (e.entries notnull or c.type = any ($2) and (c.ledger -> 'instances')::text <> '{}')`;

/** Each tenant is read as of one moment, so that its release fits its entries. */
export async function verifyEntries({ pool }: Database, most: number): Promise<Violation[]> {
  const violations: Violation[] = [];
  const { rows } = await pool.query<{ tenant: string }>("select tenant from waybill.tenants");
  for (const { tenant } of rows) {
    await inTransaction(pool, async (client) => {
      await client.query(`set transaction isolation level repeatable read; ${LIFT_TIMEOUTS}`);
      for await (const violation of violationsOf(client, tenant)) {
        if (violations.push(violation) >= most) return;
      }
    });
  }
  return violations;
}

async function* violationsOf(client: Queryable, tenant: string): AsyncGenerator<Violation> {
  const stored = await readRelease(client, tenant).catch((error: unknown) => {
    // Only a newer build can work out that release's indexes.
    if (!(error instanceof NewerFormat)) throw error;
  });
  if (!stored) return;
  const release = { ...stored, linked: link(stored.program) };
  const types = release.linked.all("case").flatMap((it) => (it.indexes ? it.name : []));
  for await (const rows of readInBatches<StoredCase>(client, CASES, [tenant, types], "facts")) {
    for (const row of rows) {
      const expected = indexesOf(release, row.type).flatMap((index) =>
        [...valuesUnder(release, standingOf(row), index)].map((it) => `${index.name} ${it}`),
      );
      const extra = new Set(row.entries?.map(({ index, value }) => `${index} ${value}`));
      const missing = expected.filter((entry) => !extra.delete(entry));
      if (missing.length + extra.size === 0) continue;
      const detail = `It lacks ${missing.length} entries, and has ${extra.size} too many`;
      yield { invariant: INVARIANT, tenant, caseId: row.id, detail };
    }
  }
}
