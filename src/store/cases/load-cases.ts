import { ERASED_ID, ID_PREFIXES } from "../../kernel/messages/message-id.js";
import type { TableName } from "../../kernel/outcome.js";
import type { CaseAddress, DispatchRow, Ledger } from "../../kernel/rows.js";
import { CaseState } from "../../kernel/state/case-state.js";
import type { Database, Queryable, Statement } from "../database.js";
import { mostFactBytes } from "../facts/fact-sql.js";
import { joinFacts, type LoadedFacts, loadedFacts } from "../facts/join-facts.js";
import { CASE_FORMAT, NewerFormat } from "../formats.js";
import { caseAt, exactly } from "../look-up.js";
import { mostBytesOf } from "../stored-size.js";
import { rowBytes } from "./case-size.js";
import { rowJson, rowsSince, storedRow, wholeRowJson } from "./loaded-rows.js";
import { RecordArray } from "./record-array.js";
import { recordType } from "./record-type.js";
import { ROW_TABLES, ROW_TABLES_BY_NAME, type RowTable } from "./row-tables.js";
import { listsOf, Snapshot, type StoredRow } from "./snapshot.js";

export interface LoadRequest {
  readonly tenant: string;
  readonly address: CaseAddress;
  /** It is brought up to date in place, if the stored case descends from it. */
  readonly known: Snapshot | undefined;
  /** Continue from `known` however far behind it is, even if loading afresh would be quicker. */
  readonly insist?: boolean;
  readonly messageIds: readonly string[];
  /** Where the case is loaded afresh, leaves out all but so many of its oldest kept messages. */
  readonly mostKept?: number | undefined;
}

export interface LoadedCase {
  readonly snapshot: Snapshot;
  /** The number of the tenant's release in force. */
  readonly release: number;
  /** The stored case is the known one, or a later version of it. */
  readonly descends: boolean;
  /** By message id: the case's dispatch, or null. If they are large, it has only the first few. */
  readonly earlier: Map<string, DispatchRow | null>;
}

/** The statement had no room for the case. */
export interface NotLoaded {
  readonly snapshot: undefined;
  /** If so, it needs `planLargeLoad`. If not, it fits in a later statement. */
  readonly isLarge: boolean;
  readonly head: CaseHead;
}

/** What a load tells of a case of any size. */
export interface CaseHead {
  readonly release: number | null;
  readonly id: number;
  readonly version: number;
  readonly format: number;
  readonly stamp: number;
  readonly since: number | null;
  readonly ledger: Ledger;
  /** One that is left out has only its `messageId`. */
  readonly earlier: readonly (DispatchRow | Pick<DispatchRow, "messageId">)[] | null;
}

interface LoadedRow extends Omit<CaseHead, "id"> {
  readonly id: number | null;
  /** The most that its facts and rows can take. Null if there is nothing new to read. */
  readonly bytes: number | null;
  readonly facts: string | null;
  readonly parts: LoadedFacts["parts"];
  readonly lists: string | null;
}

/** What one statement gives: for one case, for all, and of the messages that they already have. */
const CASE_BYTES = 8 * 1024 * 1024;
const STATEMENT_BYTES = 16 * 1024 * 1024;
const EARLIER_BYTES = 8 * 1024 * 1024;
/** A case with this many rows to read in one table is large, and the rest are not measured. */
const TABLE_ROWS = 4000;

export const WANTED_CASE = recordType("load", {
  tenant: "text",
  type: "text",
  key: "text",
  stamp: "bigint",
  version: "integer",
  /** How many versions behind the known case may be, and still be continued. */
  reach: "integer",
  messageIds: "json",
  mostKept: "integer",
});

function rowsToLoad(table: RowTable): string {
  const kept = "case when known.since isnull then wanted.most_kept end";
  const limit = table.name === "dispatches" ? `least(${kept}, ${TABLE_ROWS})` : `${TABLE_ROWS}`;
  return rowsSince(table, "known.since", limit);
}

function listJson(table: RowTable): string {
  return `'${table.name}', coalesce((select json_agg(${rowJson(table)}) from ${rowsToLoad(table)}), '[]')`;
}

function listBytes(table: RowTable): string {
  return `(
    select case when count(*) >= ${TABLE_ROWS} then ${CASE_BYTES}
      else coalesce(sum(${rowBytes(table, mostBytesOf)}), 0) end
    from ${rowsToLoad(table)}
  )`;
}

/** SQL: the stamp that a case had at one of its versions. */
export function stampAt(tenant: string, caseId: string, version: string): string {
  return `(
    select e.case_stamp from waybill.events e
    where e.tenant = ${tenant} and e.case_id = ${caseId} and e.version <= ${version}
      and e.case_stamp notnull
    order by e.commit_id desc limit 1
  )`;
}

const FITS = `size.bytes <= ${CASE_BYTES} and c.format <= ${CASE_FORMAT}
  and sum(size.bytes) filter (where size.bytes <= ${CASE_BYTES}) over earlier <= ${STATEMENT_BYTES}`;

/** As `erasedId` does. */
const ERASED_FORM = `substring(m.id from '${ID_PREFIXES}') || '${ERASED_ID}'
  || encode(sha256(convert_to(regexp_replace(m.id, '${ID_PREFIXES}', ''), 'UTF8')), 'hex')`;
const HAS_ERASED_IDS = `strpos(c.ledger::text, '"${"hasErasedIds" satisfies keyof Ledger}"') > 0`;
const DISPATCH_COLUMNS = [
  "id",
  "version",
  "live",
  ...ROW_TABLES_BY_NAME.dispatches.loaded.map(({ name }) => name),
]
  .map((name) => (name === "message_id" ? "m.id as message_id" : name))
  .join(", ");

/** Each is given under the id that was asked for. A case that is loaded alone always gets the first. */
const EARLIER = `
  select json_agg(case
    when total - case when cardinality($1::waybill.${WANTED_CASE.name}[]) = 1 then bytes else 0 end <= ${EARLIER_BYTES} / cardinality($1::waybill.${WANTED_CASE.name}[])
    then ${wholeRowJson(ROW_TABLES_BY_NAME.dispatches)}
    else json_build_object('messageId', message_id)
  end)
  from (
    select t.*, sum(bytes) over (rows unbounded preceding) as total
    from json_array_elements_text(wanted.message_ids) m (id),
      lateral (select m.id union all select ${ERASED_FORM} where ${HAS_ERASED_IDS}) form, lateral (
      select ${DISPATCH_COLUMNS}, ${mostBytesOf("payload")} as bytes from waybill.dispatches
      where tenant = c.tenant and case_id = c.id and ${exactly("message_id", "form.id")}
    ) t
  ) t`;

/**
 * One statement, so that all of a case is read from one snapshot of the database. A later version
 * does not prove descent, since a failover can lose commits; the stamp on the events does.
 */
export const LOAD: Statement = {
  name: "waybill_load",
  isShown: true,
  text: `
    select (select release from waybill.tenants where tenant = wanted.tenant) as release,
      c.id, c.version, c.format, c.stamp, c.ledger, known.since, size.bytes,
      ${loadedFacts("known.since", FITS)},
      case when ${FITS} then json_build_object(${ROW_TABLES.map(listJson).join(", ")})::text end as lists,
      case when c.id notnull and wanted.message_ids notnull then (${EARLIER}) end as earlier
    from unnest($1::waybill.${WANTED_CASE.name}[]) with ordinality wanted
    left join lateral (${caseAt("*", "wanted.tenant", "wanted.type", "wanted.key")}) c on true
    left join lateral (
      select wanted.version as since where case
        when c.stamp <> wanted.stamp and c.version - wanted.version between 1 and wanted.reach
        then wanted.stamp = ${stampAt("c.tenant", "c.id", "wanted.version")}
      end
      offset 0
    ) known on true
    left join lateral (
      select (${mostFactBytes("c", "known.since")} + ${ROW_TABLES.map(listBytes).join(" + ")})::bigint as bytes
      where c.stamp <> coalesce(wanted.stamp, -1)
      offset 0
    ) size on true
    window earlier as (order by wanted.ordinality)
    order by wanted.ordinality`,
};

export async function loadCases(
  database: Database,
  requests: readonly LoadRequest[],
  client?: Queryable,
): Promise<(LoadedCase | NotLoaded | NewerFormat)[]> {
  const wanted = new RecordArray(WANTED_CASE.types);
  for (const { tenant, address, known, insist, messageIds, mostKept } of requests) {
    wanted.push([
      tenant,
      address.type,
      JSON.stringify(address.key),
      known?.stamp ?? null,
      known?.stored.version ?? null,
      insist ? 2 ** 31 - 1 : 256 + (known?.rows.size ?? 0),
      messageIds.length > 0 ? JSON.stringify(messageIds) : null,
      mostKept ?? null,
    ]);
  }
  const rows = await database.run<LoadedRow>(LOAD, [wanted.parameter()], client);
  return rows.map((row, index) => {
    if (row.format > CASE_FORMAT) return new NewerFormat("case", row.format, "This case");
    return resultOf(row, requests[index] as LoadRequest);
  });
}

function resultOf(row: LoadedRow, request: LoadRequest): LoadedCase | NotLoaded {
  const head = row as CaseHead;
  if (row.id === null) return loadedAs(Snapshot.absent(request.address), request, head);
  const first = row.earlier?.[0];
  const lacksFirstId = first !== undefined && !("id" in first);
  if (lacksFirstId || (row.bytes !== null && row.lists === null)) {
    return { snapshot: undefined, isLarge: lacksFirstId || (row.bytes ?? 0) > CASE_BYTES, head };
  }
  if (row.lists === null || row.facts === null) {
    return loadedAs(Object.assign(request.known as Snapshot, { shared: false }), request, head);
  }
  const rows = storedRows(row.lists);
  const loaded = loadedFrom(request, head, row as LoadedFacts, rows, row.since !== null);
  const kept = rows.filter(({ table }) => table === "dispatches");
  if (row.since === null && kept.length === request.mostKept) {
    loaded.snapshot.state.keptUpTo = kept.at(-1)?.row.id;
  }
  return loaded;
}

/** If it `continues`, the rows are those that were written since the known snapshot. */
export function loadedFrom(
  request: LoadRequest,
  head: CaseHead,
  loaded: LoadedFacts,
  rows: StoredRow[],
  continues: boolean,
): LoadedCase {
  const { address, known } = request;
  const { id, version, ledger } = head;
  const continued = continues ? known : undefined;
  const earlier = continued && { facts: continued.stored.facts, parts: continued.factParts };
  const { facts, parts } = joinFacts(loaded, earlier);
  const { type, key } = continued?.stored ?? address;
  const caseRow = { type, key, id, version, facts, ledger };
  const lists = listsOf(rows.sort((one, other) => one.row.id - other.row.id));
  continued?.state.absorb(caseRow, lists);
  const snapshot = continued ?? new Snapshot(CaseState.load(caseRow, lists));
  snapshot.read(head.stamp, rows, { smallBytes: loaded.facts.length, parts });
  if (!continued) snapshot.bytesAtLoad = snapshot.bytes;
  snapshot.shared = known !== undefined;
  return loadedAs(snapshot, request, head);
}

function loadedAs(
  snapshot: Snapshot,
  { known, messageIds }: LoadRequest,
  head: CaseHead,
): LoadedCase {
  const earlier = new Map<string, DispatchRow | null>(messageIds.map((id) => [id, null]));
  for (const dispatch of head.earlier ?? []) {
    if ("id" in dispatch) earlier.set(dispatch.messageId, dispatch);
    else earlier.delete(dispatch.messageId);
  }
  const descends = snapshot === known || head.since !== null;
  return { snapshot, release: head.release ?? 0, descends, earlier };
}

/** Each is taken to weigh the same. */
function storedRows(text: string): StoredRow[] {
  const lists = JSON.parse(text) as Record<TableName, unknown[]>;
  const rows: StoredRow[] = [];
  for (const { name } of ROW_TABLES) {
    for (const json of lists[name]) rows.push(storedRow(name, json, 0));
  }
  for (const stored of rows) stored.bytes = Math.ceil(text.length / rows.length);
  return rows;
}
