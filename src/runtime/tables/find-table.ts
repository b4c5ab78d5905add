import { unknownName } from "../../ir/names.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { LinkedTable } from "../../rules/tables/link-table.js";
import type { TableVersion } from "../../rules/tables/table-version.js";
import type { Database } from "../../store/database.js";
import { findTableVersion } from "../../store/tables/read-versions.js";
import { Refusal } from "../../values/refusal.js";
import type { Engine } from "../engine.js";

export interface TableServices {
  readonly database: Database;
  readonly engine: Pick<Engine, "releases" | "tables" | "now">;
}

/** For a name that comes from outside. */
export function findTable(release: LinkedRelease | null | undefined, name: string): LinkedTable {
  const definition = release?.linked.find("table", name);
  if (release && definition) return release.linked.table(definition.name);
  const known = release?.linked.all("table").map((table) => table.name) ?? [];
  throw new Refusal("NOT_FOUND", unknownName("table", name, known, []).message, ["table"]);
}

/** With no number, the newest as of this call. Throws NOT_FOUND. */
export async function readTable(
  { database, engine }: TableServices,
  tenant: string,
  table: string,
  number?: number | null,
): Promise<TableVersion> {
  const stored = number ? await findTableVersion(database, tenant, table, number) : null;
  if (stored) return engine.tables.read(stored);
  const newest = (await engine.tables.newest(tenant, [table])).get(table);
  if (!newest) throw new Refusal("NOT_FOUND", `${table} has never been loaded`, ["table"]);
  if ((number ?? newest.number) === newest.number) return newest;
  const why = number! > 0 && number! < newest.number ? "has been pruned" : "does not exist";
  const message = `version ${number} of ${table} ${why}; the newest is ${newest.number}`;
  throw new Refusal("NOT_FOUND", message, ["version"]);
}
