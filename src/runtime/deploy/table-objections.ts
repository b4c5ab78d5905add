import { findDefinition } from "../../ir/catalog.js";
import { type Problem, sameLookUp } from "../../ir/compatibility.js";
import type { ReferenceTable } from "../../ir/definition.js";
import { link } from "../../rules/link.js";
import { TableIndex } from "../../rules/tables/table-index.js";
import type { TableVersion } from "../../rules/tables/table-version.js";
import type { Queryable } from "../../store/database.js";
import { readTableRows, readTablesInForce } from "../../store/tables/read-versions.js";
import type { Objection, Proposal } from "./objections.js";
import type { Inspect } from "./stored-values.js";

const ROWS_IN_A_TURN = 5000;

/** The first row in force that has any problem. */
export async function searchTable(
  proposal: Proposal,
  table: ReferenceTable,
  inspect: Inspect,
): Promise<Objection[]> {
  const version = await readInForce(proposal, table);
  for (const [at, row] of version?.rows.entries() ?? []) {
    const problems = inspect(row);
    if (problems.length > 0) return problems.map((it) => objection(table, it, version!, [at]));
    if ((at + 1) % ROWS_IN_A_TURN === 0) await keepAlive(proposal.client);
  }
  return [];
}

/** Whether a new key or new ranges still tell the rows apart. They must have the new types. */
export async function lookUpObjections(
  proposal: Proposal,
  table: ReferenceTable,
): Promise<Objection[]> {
  const before = findDefinition(proposal.current.program, "table", table.name);
  if (before && sameLookUp(before, table)) return [];
  const version = await readInForce(proposal, table);
  if (!version) return [];
  const rows = link(proposal.next.program).table(table.name).rowsOf(version);
  await keepAlive(proposal.client);
  const index = new TableIndex(table, rows);
  await keepAlive(proposal.client);
  let found = [...index.empty.keys()].slice(0, 1);
  index.visitOverlaps((one, other) => {
    found = [Math.min(one, other), Math.max(one, other)];
    return false;
  });
  return found.length > 0 ? [objection(table, { cause: "key", path: [] }, version, found)] : [];
}

async function readInForce({ client, tenant }: Proposal, { name }: ReferenceTable) {
  const key = (await readTablesInForce(client, tenant)).versions.get(name);
  return key && readTableRows(client, key);
}

function objection(
  subject: ReferenceTable,
  problem: Problem,
  { number }: TableVersion,
  places: readonly number[],
): Objection {
  const at = { version: number, rows: places.map((place) => place + 1) };
  return { subject, problem, older: "writes", from: "rows", at };
}

/** PostgreSQL ends a transaction that stays silent, and other requests need their turn. */
async function keepAlive(client: Queryable): Promise<void> {
  await client.query("select");
}
