import type { CaseAddress, CaseRow, Id } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { factNamed } from "../facts/fact-sql.js";
import { caseAt } from "../look-up.js";
import {
  jsonColumns,
  type LargeRead,
  type MaybeCut,
  type ValueSelection,
  readLargeRows,
  WHOLE_ROWS,
} from "./large-values.js";
import { byOrdinal, select, type Bind } from "./select.js";
import { rolesHeld, seesCase, type Viewer } from "./viewer.js";

export interface SeenCase extends Omit<CaseRow, "ledger" | "facts">, MaybeCut {
  /** All of them: the API cuts them to the roles. Null if they were not read. */
  readonly facts: Fields | null;
  readonly roles: readonly string[];
}

export function seenCaseColumns(viewer: Viewer, bind: Bind, reading = WHOLE_ROWS): string {
  const facts = jsonColumns("c", ["facts"], reading).join(", ");
  return `c.id, c.type, c.key::json, c.version, ${facts}, ${rolesHeld(viewer, bind)} as roles`;
}

export function readCasesById(
  client: Queryable,
  viewer: Viewer,
  ids: readonly Id[],
  reading = WHOLE_ROWS,
): Promise<(SeenCase | null)[]> {
  return readWanted(client, viewer, ids, reading, "id = wanted.id", (bind) => {
    return `unnest(${bind(ids)}::bigint[]) with ordinality wanted (id, ordinal)`;
  });
}

export function readCasesAt(
  client: Queryable,
  viewer: Viewer,
  addresses: readonly CaseAddress[],
  reading = WHOLE_ROWS,
): Promise<(SeenCase | null)[]> {
  return readWanted(
    client,
    viewer,
    addresses,
    reading,
    "type = wanted.type and key = wanted.key",
    (bind) => {
      const types = bind(addresses.map(({ type }) => type));
      const keys = bind(addresses.map(({ key }) => JSON.stringify(key)));
      return `unnest(${types}::text[], ${keys}::text[]) with ordinality wanted (type, key, ordinal)`;
    },
  );
}

/** Only these facts of a case that the viewer sees, however large the others are. */
export async function readSomeFacts(
  client: Queryable,
  viewer: Viewer,
  { type, key }: CaseAddress,
  names: readonly string[],
): Promise<Fields | undefined> {
  const [row] = await select<{ facts: Fields | null }>(
    client,
    (bind) => `
      select (
        select json_object_agg(name, ${factNamed("c", "name")}) from unnest(${bind(names)}::text[]) name
      ) as facts
      from (${caseAt("*", bind(viewer.tenant), bind(type), bind(JSON.stringify(key)))}) c
      where ${seesCase(viewer, bind)}`,
  );
  return row && (row.facts ?? {});
}

async function readWanted(
  client: Queryable,
  viewer: Viewer,
  keys: readonly unknown[],
  reading: ValueSelection,
  match: string,
  wanted: (bind: Bind) => string,
): Promise<(SeenCase | null)[]> {
  const rows = await select<SeenCase & { ordinal: number }>(
    client,
    (bind) => `
      select ${seenCaseColumns(viewer, bind, reading)}, wanted.ordinal from ${wanted(bind)}, lateral (
        select * from waybill.cases where tenant = ${bind(viewer.tenant)} and ${match} limit 1
      ) c
      where ${seesCase(viewer, bind)}`,
  );
  return byOrdinal(keys, rows).map(([row]) => row ?? null);
}

/** For cases whose facts may be large: only the first few are given. */
export function readLargeCases(
  client: Queryable,
  viewer: Viewer,
  read: LargeRead,
): Promise<(SeenCase | null)[]> {
  return readLargeRows(
    client,
    read,
    (bind) => `
      select ${seenCaseColumns(viewer, bind)} from (
        select * from waybill.cases where tenant = ${bind(viewer.tenant)} and id = wanted.id limit 1
      ) c
      where ${seesCase(viewer, bind)}`,
  );
}
