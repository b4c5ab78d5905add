import DataLoader from "dataloader";
import type { CaseAddress, CaseRow } from "../kernel/rows.js";
import type { Database } from "./database.js";
import { wholeFacts } from "./facts/fact-sql.js";
import { caseAt } from "./look-up.js";

const READ_CASES = {
  isShown: true,
  name: "waybill_read_cases",
  text: `
    select c.* from unnest($1::text[], $2::text[], $3::text[]) with ordinality wanted (tenant, type, key, n)
    left join lateral (${caseAt(`id, version, ${wholeFacts("cases")} as facts, ledger`, "wanted.tenant", "wanted.type", "wanted.key")}) c on true
    order by wanted.n`,
};

type Wanted = readonly [tenant: string, type: string, key: string];
type Found = Omit<CaseRow, keyof CaseAddress> | { readonly id: null };

const loaders = new WeakMap<Database, DataLoader<Wanted, Found>>();

/** The reads that are asked for together share a statement. */
export async function readCase(
  database: Database,
  tenant: string,
  { type, key }: CaseAddress,
): Promise<CaseRow | undefined> {
  let loader = loaders.get(database);
  if (!loader) {
    const read = (wanted: readonly Wanted[]) =>
      database.run<Found>(
        READ_CASES,
        [0, 1, 2].map((column) => wanted.map((it) => it[column])),
      );
    loaders.set(database, (loader = new DataLoader(read, { cache: false, maxBatchSize: 256 })));
  }
  const found = await loader.load([tenant, type, JSON.stringify(key)]);
  return found.id === null ? undefined : { type, key, ...found };
}
