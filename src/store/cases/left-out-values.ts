import { randomUUID } from "node:crypto";
import type { TableName } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import { standIn, ValueNotLoaded } from "../../values/left-out.js";
import type { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { caseWithId } from "../look-up.js";
import { rowJson, rowsWithIds } from "./loaded-rows.js";
import { ROW_TABLES, ROW_TABLES_BY_NAME } from "./row-tables.js";
import type { StoredRow } from "./snapshot.js";

/*
 * A case that is far past its limit is loaded without its large values, so that it can still be
 * cancelled and record what its attempts did. The kernel moves such a value without looking at it.
 * If it does look, it throws `ValueNotLoaded`, and decides again once the value has been loaded.
 */

/** Where the JSON of a loaded row may hold a user's value. `*` is any name or index. */
const VALUE_PATHS: Record<TableName, readonly string[]> = {
  processes: [],
  workflows: ["output", "progress/input/*"],
  frames: [
    "body/values/*",
    "results/*/2",
    "body/ended/yielded",
    "body/items/values",
    "body/arguments/*",
    "body/kept/values/*",
    "body/cause/value",
    "body/cause/input/*",
    "body/payload",
    "body/attached",
  ],
  tasks: ["input", "result", "detail/attached", "detail/skillInput"],
  dispatches: ["payload"],
  deliveries: ["payload"],
  alerts: [],
};

/** A shorter value is always loaded. */
const LARGE_VALUE = 512;
/** Random, so that no user's text can look like a marker. */
const MARK = randomUUID();

export interface StoredCase {
  readonly tenant: string;
  readonly id: Id;
}

interface Source {
  readonly table: TableName;
  readonly id: Id;
}

interface Part {
  readonly id: Id;
  readonly path: string;
  readonly bytes: number;
  /** Null if it is left out. An object or a list that has parts of its own is empty. */
  readonly text: string | null;
}

/** What a load found out. The next one need not measure or cut again the rows that are unchanged. */
export interface LastLoad {
  readonly version: number;
  readonly stamp: number;
  readonly sizes: ReadonlyMap<Id, number>;
  readonly cutRows: ReadonlyMap<Id, StoredRow>;
}

/** The values that the snapshots of one case lack. */
export class LeftOutValues {
  count = 0;
  lastLoad: LastLoad | undefined;
  /** Set when loading more values would pass the limit. Reading one then throws this. */
  refusal: Refusal | undefined;
  /** By name: those that have been written since they were last put in place. */
  private readonly marked = new Map<string, Source>();

  get hasMarkers(): boolean {
    return this.marked.size > 0;
  }

  /** To be called when the case is loaded afresh. */
  reset(): void {
    this.marked.clear();
    this.refusal = undefined;
  }

  /** The JSON of these live rows, less their large values, unless `wanted` names those. */
  async readRows(
    client: Queryable,
    stored: StoredCase,
    table: TableName,
    ids: readonly Id[],
    wanted: readonly string[],
  ): Promise<unknown[]> {
    const { rows: parts } = await client.query<Part>(
      `${partsOf(table)}
       select id, path, bytes, case
         when is_opened then case json_typeof(value) when 'array' then '[]' else '{}' end
         when not is_value or id || path = any ($4) then value::text
       end as text
       from part order by depth`,
      [stored.tenant, stored.id, ids, wanted],
    );
    const rows: Record<Id, unknown> = {};
    for (const { id, path, bytes, text } of parts) {
      const value: unknown =
        text === null ? this.standIn({ table, id }, path, bytes) : JSON.parse(text);
      const keys = `${id}${path}`.split("/");
      const last = keys.pop() as string;
      const parent = keys.reduce((it, key) => (it as Record<string, object>)[key]!, rows as object);
      // A name such as `__proto__` must become a field too.
      Object.defineProperty(parent, last, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
    }
    return Object.values(rows);
  }

  /**
   * Runs `commit`, and then replaces the markers that it wrote. Both must be in one transaction. The
   * values are copied aside first, since the commit may overwrite the rows that hold them.
   */
  async writeThrough<Commit extends { readonly id: number | null }>(
    client: Queryable,
    stored: StoredCase & { readonly version: number },
    commit: () => Promise<Commit>,
  ): Promise<Commit> {
    const key = [stored.tenant, stored.id];
    await client.query(
      "create temporary table left_out (name text primary key, value text) on commit drop",
    );
    for (const { name: table } of ROW_TABLES) {
      const marked = [...this.marked].filter(([, source]) => source.table === table);
      if (marked.length === 0) continue;
      await client.query(
        `${partsOf(table)}
         insert into left_out select id || path, value::text from part where id || path = any ($4)`,
        [...key, [...new Set(marked.map(([, { id }]) => id))], marked.map(([name]) => name)],
      );
    }
    const committed = await commit();
    const written = "tenant = $1 and case_id = $2 and live in (true, false) and version > $3";
    for (const { name, written: columns } of ROW_TABLES) {
      for (const { name: column, type } of columns) {
        if (type !== "json" && column !== "body") continue;
        await client.query(replaceMarkers(name, column, type, written), [...key, stored.version]);
      }
    }
    const ofCase = `ctid = (${caseWithId("ctid", "$1", "$2")})`;
    await client.query(replaceMarkers("cases", "ledger", "json", ofCase), key);
    await client.query(replaceMarkers("events", "data", "json", "commit_id = $1"), [committed.id]);
    return committed;
  }

  private standIn(source: Source, path: string, bytes: number): Value {
    const name = `${source.id}${path}`;
    this.count++;
    return standIn({
      bytes,
      read: () => {
        throw this.refusal ?? new ValueNotLoaded(name, bytes);
      },
      marker: () => {
        this.marked.set(name, source);
        return `${MARK}${name}${MARK}`;
      },
    });
  }
}

/** SQL: `part` has the rows of case $1, $2 with the ids $3, opened as far as their large values. */
function partsOf(table: TableName): string {
  const paths = VALUE_PATHS[table].map((path) => path.split("/"));
  const around = paths.flatMap((keys) => keys.map((_, length) => keys.slice(0, length)));
  const isAmong = (among: string[][]) => {
    const patterns = among.map((keys) =>
      keys.map((key) => `/${key.replace("*", "[^/]+")}`).join(""),
    );
    return `bytes >= ${LARGE_VALUE} and path ~ '^(${patterns.join("|")})$'`;
  };
  const described = `bytes, ${isAmong(around)} as is_opened, ${isAmong(paths)} and path <> '' as is_value`;
  return `
    with recursive part (id, depth, path, value, bytes, is_opened, is_value) as (
      select id, 0, path, value, ${described}
      from (
        select t.id, '' as path, ${rowJson(ROW_TABLES_BY_NAME[table])} as value
        from ${rowsWithIds(table)} offset 0
      ) whole, length(value::text) bytes
      union all
      select id, depth, path, value, ${described}
      from (
        select id, depth + 1 as depth, path || '/' || key as path, child as value
        from part, lateral (
          select * from json_each(value) where json_typeof(part.value) = 'object'
          union all
          select (n - 1)::text, item from json_array_elements(value) with ordinality items (item, n)
          where json_typeof(part.value) = 'array'
        ) children (key, child)
        where is_opened offset 0
      ) child, length(value::text) bytes
    )`;
}

/** Split at the markers, every second piece of a text is the name of a value. */
function replaceMarkers(table: string, column: string, type: string, rows: string): string {
  return `
    update waybill.${table} set ${column} = (
      select string_agg(case
        when n % 2 = 0 then (select value from left_out where name = piece) else piece
      end, '' order by n)
      from regexp_split_to_table(${column}::text, '"${MARK}|${MARK}"') with ordinality pieces (piece, n)
    )::${type}
    where ${rows} and strpos(${column}::text, '${MARK}') > 0`;
}
