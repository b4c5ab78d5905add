import type { CaseAddress } from "../../kernel/rows.js";
import { type CaseHead, loadedFrom } from "../cases/load-cases.js";
import { storedRow, wholeRowJson } from "../cases/loaded-rows.js";
import { ROW_TABLES_BY_NAME } from "../cases/row-tables.js";
import { Snapshot } from "../cases/snapshot.js";
import type { Queryable } from "../database.js";
import { type LoadedFacts, loadedFacts } from "../facts/join-facts.js";
import { CASE_FORMAT, NewerFormat } from "../formats.js";
import { caseAt } from "../look-up.js";

/** A schedule's case with no row but its ticker, however large it is. It must be locked. */
export async function loadTicker(
  client: Queryable,
  tenant: string,
  address: CaseAddress,
): Promise<Snapshot> {
  const { rows } = await client.query<CaseHead & LoadedFacts & { ticker: unknown }>(
    `select c.id, c.version, c.format, c.stamp, c.ledger, ${loadedFacts("null")}, (
       select ${wholeRowJson(ROW_TABLES_BY_NAME.frames)} from waybill.frames t
       where tenant = c.tenant and case_id = c.id and live and body::json ->> 'kind' = 'ticker'
     ) as ticker
     from (${caseAt("*", "$1", "$2", "$3")}) c`,
    [tenant, address.type, JSON.stringify(address.key)],
  );
  const [found] = rows;
  if (!found) return Snapshot.absent(address);
  if (found.format > CASE_FORMAT) throw new NewerFormat("case", found.format, "A schedule");
  const request = { tenant, address, known: undefined, messageIds: [] };
  const frames = found.ticker ? [storedRow("frames", found.ticker, 0)] : [];
  return loadedFrom(request, found, found, frames, false).snapshot;
}
