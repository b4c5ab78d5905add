import type { TableName } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import { mostCaseBytes, ROW_BYTES } from "../../kernel/state/row-size.js";
import type { Limits } from "../../values/limits.js";
import type { Queryable } from "../database.js";
import { type LoadedFacts, loadedFacts } from "../facts/join-facts.js";
import { caseWithId } from "../look-up.js";
import { mostBytesOf } from "../stored-size.js";
import { exactBytesOf, rowBytes } from "./case-size.js";
import { type LastLoad, LeftOutValues, type StoredCase } from "./left-out-values.js";
import {
  type CaseHead,
  type LoadedCase,
  type LoadRequest,
  loadedFrom,
  stampAt,
} from "./load-cases.js";
import { rowJson, rowsSince, rowsWithIds, storedRow } from "./loaded-rows.js";
import { ROW_TABLES, ROW_TABLES_BY_NAME, type RowTable } from "./row-tables.js";
import { memoryOf, type StoredRow } from "./snapshot.js";

/*
 * A case that is too large for one statement is first listed, and then read in pages. The caller
 * holds the case's lock, or a snapshot of the database, so the pages fit together.
 */

/** What one statement gives, and what one that leaves values out may go through. */
const PAGE_BYTES = 4 * 1024 * 1024;
const LEAVING_OUT_PAGE_BYTES = 32 * 1024 * 1024;
/** This much of a row is its own fields. The rest is taken to be users' values. */
const PLAIN_ROW_BYTES = 1024;
/** The kept messages that are loaded before any command needs them. */
const FIRST_KEPT_BYTES = 1024 * 1024;
/** No process has room for more rows of one table, so no more are listed. */
const MOST_ROWS = 4_000_000;

type ListedRow = readonly [id: Id, bytes: number, isUnchanged?: boolean];

export interface LargeLoadRequest extends LoadRequest {
  /** The names of values that must not be left out. */
  readonly wantedValues?: readonly string[];
  /** Tasks that commands name. Their values are the first to be loaded, if some are left out. */
  readonly taskIds?: readonly Id[];
  /** That of an earlier snapshot of the case. */
  readonly leftOut?: LeftOutValues | undefined;
}

export interface LargeLoad {
  /** About how much memory the case will use. */
  readonly memory: number;
  /** It reads only what has changed since the known snapshot, which must then be kept. */
  readonly continues: boolean;
  read(): Promise<LoadedCase>;
}

/** Finds out what loading the case takes, without loading it yet. */
export async function planLargeLoad(
  client: Queryable,
  limits: Limits,
  head: CaseHead,
  request: LargeLoadRequest,
  mayContinue = true,
): Promise<LargeLoad> {
  const { wantedValues = [] } = request;
  const stored = { tenant: request.tenant, id: head.id };
  const since = mayContinue ? head.since : null;
  const listed = new Map<TableName, readonly ListedRow[]>();
  const lastLoad = await stillTrue(client, stored, request.leftOut?.lastLoad);
  for (const table of ROW_TABLES) {
    listed.set(table.name, await list(client, stored, table, since, lastLoad));
  }
  const all = [...listed.values()].flat();
  const valueBytes = sum(all, (bytes) => Math.max(0, bytes - PLAIN_ROW_BYTES));
  if (since !== null && valueBytes > limits.caseBytes / 2) {
    return planLargeLoad(client, limits, head, request, false);
  }
  const cut = valueBytes > mostCaseBytes(limits) ? rowsToCut(all, request, limits) : new Set<Id>();
  const kept = since === null ? await listKept(client, stored, request, limits) : undefined;
  const whole = all.filter(([id]) => !cut.has(id)).concat(kept?.rows ?? []);
  const bytes = sum(whole) + cut.size * PLAIN_ROW_BYTES;
  const before = since === null ? 0 : (request.known?.memory ?? 0);
  // The known snapshot may be as large as the new one, and must not stay in memory beside it.
  if (since === null) request = { ...request, known: undefined };

  async function read(): Promise<LoadedCase> {
    const leftOut = request.leftOut ?? new LeftOutValues();
    const rows: StoredRow[] = [];
    const cutRows = new Map<Id, StoredRow>();
    const wantedRows = new Set(wantedValues.map((name) => Number.parseInt(name)));
    for (const [table, ofTable] of listed) {
      const wholeRows = ofTable.filter(([id]) => !cut.has(id));
      await readWhole(client, stored, table, wholeRows, rows);
      const toCut: ListedRow[] = [];
      for (const row of ofTable.filter(([id]) => cut.has(id))) {
        const [id, , isUnchanged] = row;
        const known = isUnchanged && !wantedRows.has(id) && lastLoad?.cutRows.get(id);
        if (known) cutRows.set(id, known);
        else toCut.push(row);
      }
      for (const page of pagesOf(toCut, LEAVING_OUT_PAGE_BYTES)) {
        const ids = page.map(([id]) => id);
        for (const json of await leftOut.readRows(client, stored, table, ids, wantedValues)) {
          const row = storedRow(table, json, PLAIN_ROW_BYTES);
          if (wantedRows.has(row.row.id)) rows.push(row);
          else cutRows.set(row.row.id, row);
        }
      }
    }
    for (const row of cutRows.values()) rows.push(row);
    await readWhole(client, stored, "dispatches", kept?.rows ?? [], rows);
    const facts = await client.query<LoadedFacts>(
      `select ${loadedFacts("$3::integer")} from (${caseWithId("*", "$1", "$2")}) c`,
      [stored.tenant, stored.id, since],
    );
    const loaded = loadedFrom(request, head, facts.rows[0]!, rows, since !== null);
    const { snapshot } = loaded;
    if (kept) Object.assign(snapshot.state, kept.lacks);
    snapshot.bytesAtLoad = snapshot.bytes;
    if (cut.size > 0 && leftOut.count > 0) {
      const sizes = new Map(all.map(([id, size]) => [id, size]));
      leftOut.reset();
      leftOut.lastLoad = { version: head.version, stamp: head.stamp, sizes, cutRows };
      snapshot.leftOut = leftOut;
    }
    return loaded;
  }

  const memory = Math.max(before, memoryOf(bytes, whole.length + cut.size));
  return { memory, continues: since !== null, read };
}

/** A failover can lose commits and use their versions again. */
async function stillTrue(client: Queryable, { tenant, id }: StoredCase, load?: LastLoad) {
  if (!load) return undefined;
  const { rows } = await client.query<{ stamp: number | null }>(
    `select ${stampAt("$1", "$2", "$3")} as stamp`,
    [tenant, id, load.version],
  );
  return rows[0]!.stamp === load.stamp ? load : undefined;
}

/** A fresh load lists its kept messages apart. */
async function list(
  client: Queryable,
  { tenant, id }: StoredCase,
  table: RowTable,
  since: number | null,
  lastLoad: LastLoad | undefined,
): Promise<ListedRow[]> {
  const bytes = `case when t.version > $4 then ${rowBytes(table, exactBytesOf)} end`;
  const { rows } = await client.query<{ listed: [Id, number | null][] | null }>(
    `select (
       select json_agg(json_build_array(t.id, ${bytes}))
       from ${rowsSince(table, "$3::integer", String(MOST_ROWS))}
         and ${table.name === "dispatches" ? "($3 notnull or t.message isnull)" : "true"}
     ) as listed
     from (select $1::text as tenant, $2::bigint as id) c`,
    [tenant, id, since, lastLoad?.version ?? 0],
  );
  return (rows[0]?.listed ?? []).map(([rowId, size]) =>
    size === null ? [rowId, lastLoad?.sizes.get(rowId) ?? 0, true] : [rowId, size],
  );
}

/** The oldest kept messages. Only an earlier version can have kept more than their limit. */
async function listKept(
  client: Queryable,
  { tenant, id }: StoredCase,
  { mostKept }: LoadRequest,
  limits: Limits,
) {
  const areNeeded = mostKept === undefined;
  const kept = `waybill.dispatches
    where tenant = $1 and case_id = $2 and live and message notnull`;
  const measure = areNeeded ? exactBytesOf : mostBytesOf;
  const mostRows = mostKept ?? Math.ceil(limits.keptBytes / ROW_BYTES);
  const mostBytes = areNeeded ? 1.25 * limits.keptBytes : FIRST_KEPT_BYTES;
  const { rows } = await client.query<{ listed: ListedRow[] | null }>(
    `select json_agg(json_build_array(id, bytes + ${PLAIN_ROW_BYTES / 4}) order by id) as listed
     from (
       select id, bytes, sum(bytes) over (order by id) - bytes as before
       from (select id, payload from ${kept} order by id + 0 limit $3) t,
         lateral (select ${measure("payload")} as bytes offset 0) size
     ) t
     where before < $4`,
    [tenant, id, mostRows, Math.ceil(mostBytes)],
  );
  const listed = rows[0]?.listed ?? [];
  const last = listed.at(-1)?.[0];
  const others = await client.query<{ message: string }>(
    `select distinct message from ${kept} and id + 0 > $3`,
    [tenant, id, last ?? 0],
  );
  const names = others.rows.map(({ message }) => message);
  const lacks =
    names.length === 0 ? {} : { keptUpTo: last, keptOutOfReach: areNeeded ? names : undefined };
  return { rows: listed, lacks };
}

/**
 * Half of the limit is spent on the rows that are likely to be needed next: the tasks that commands
 * name, and then the newest, since undos run in that order.
 */
function rowsToCut(
  listed: readonly ListedRow[],
  { taskIds }: LargeLoadRequest,
  limits: Limits,
): Set<Id> {
  const named = new Set(taskIds);
  const large = listed.filter(([, bytes]) => bytes > PLAIN_ROW_BYTES);
  const rank = (id: Id) => Number(named.has(id));
  large.sort(([one], [other]) => rank(other) - rank(one) || other - one);
  const cut = new Set<Id>();
  let room = limits.caseBytes / 2;
  for (const [id, bytes] of large) {
    if (bytes > room) cut.add(id);
    else room -= bytes;
  }
  return cut;
}

async function readWhole(
  client: Queryable,
  { tenant, id }: StoredCase,
  table: TableName,
  listed: readonly ListedRow[],
  into: StoredRow[],
): Promise<void> {
  const text = `select ${rowJson(ROW_TABLES_BY_NAME[table])}::text as json from ${rowsWithIds(table)}`;
  for (const page of pagesOf(listed, PAGE_BYTES)) {
    const { rows } = await client.query<{ json: string }>(text, [
      tenant,
      id,
      page.map(([it]) => it),
    ]);
    for (const { json } of rows) into.push(storedRow(table, JSON.parse(json), json.length));
  }
}

function* pagesOf(listed: readonly ListedRow[], mostBytes: number): Generator<ListedRow[]> {
  let page: ListedRow[] = [];
  let bytes = 0;
  for (const row of listed) {
    if (page.length > 0 && bytes + row[1] > mostBytes) {
      yield page;
      [page, bytes] = [[], 0];
    }
    page.push(row);
    bytes += row[1];
  }
  if (page.length > 0) yield page;
}

function sum(listed: readonly ListedRow[], part = (bytes: number) => bytes): number {
  return listed.reduce((total, [, bytes]) => total + part(bytes), 0);
}
