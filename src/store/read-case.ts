import type { CaseAddress, CaseRow } from "../kernel/rows.js";
import type { Queryable } from "./database.js";
import { caseAt } from "./look-up.js";

const READ_CASE = caseAt("id, version, facts, ledger", "$1", "$2", "$3");

export async function readCase(
  pool: Queryable,
  tenant: string,
  { type, key }: CaseAddress,
): Promise<CaseRow | undefined> {
  const values = [tenant, type, JSON.stringify(key)];
  const { rows } = await pool.query<Omit<CaseRow, keyof CaseAddress>>(READ_CASE, values);
  return rows[0] && { type, key, ...rows[0] };
}
