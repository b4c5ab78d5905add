import type { TableName } from "../../kernel/outcome.js";
import type { CaseAddress, DispatchRow, Ledger, Row } from "../../kernel/rows.js";
import { CaseState } from "../../kernel/state/case-state.js";
import type { Fields } from "../../values/value.js";
import type { Database, Queryable, Statement } from "../database.js";
import { selectList } from "../entities/columns.js";
import { CASE_FORMAT, NewerFormat } from "../formats.js";
import { caseAt, exactly } from "../look-up.js";
import { FRAME_JSON, frameOf, type LoadedFrame } from "./frame-text.js";
import { RecordArray } from "./record-array.js";
import { recordType } from "./record-type.js";
import { FRAMES_ERA, ROW_TABLES, ROW_TABLES_BY_NAME, type RowTable } from "./row-tables.js";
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
  /** The dispatches that the case has under the given message ids. */
  readonly earlier: readonly DispatchRow[];
}

interface LoadedRow {
  release: number | null;
  id: number | null;
  version: number;
  format: number;
  stamp: number;
  since: number | null;
  facts: string | null;
  ledger: Ledger;
  lists: string | null;
  earlier: DispatchRow[] | null;
}

type LoadedLists = Record<Exclude<TableName, "frames">, Row[]> & { frames: LoadedFrame[] };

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

function rowJson({ name, loaded }: RowTable): string {
  if (name === "frames") return FRAME_JSON;
  return `(select to_json(r) from (select t.id, t.version, t.live, ${selectList(loaded, "t")}) r)`;
}

/** The live rows or, given `since`, all that have been written after that version. */
function listJson(table: RowTable): string {
  const since = "coalesce(known.since, 0)";
  const order =
    table.name === "frames"
      ? `and era >= ${since} / ${FRAMES_ERA} order by era`
      : "order by version";
  const limit =
    table.name === "dispatches"
      ? "limit case when known.since isnull then wanted.most_kept end"
      : "";
  return `'${table.name}', coalesce((
    select json_agg(case
      when t.live then ${rowJson(table)}
      else json_build_object('id', t.id, 'version', t.version, 'live', false)
    end)
    from (values (true), (false)) kind (live), lateral (
      select * from waybill.${table.name}
      where tenant = c.tenant and case_id = c.id and live = kind.live and version > ${since}
      ${order} ${limit}
    ) t
    where kind.live or known.since notnull
  ), '[]')`;
}

/**
 * One statement, so that all of a case is read from one snapshot of the database. A later version
 * does not prove descent, since a failover can lose commits; the stamp on the events does.
 */
export const LOAD: Statement = {
  name: "waybill_load",
  text: `
    select (select release from waybill.tenants where tenant = wanted.tenant) as release,
      c.id, c.version, c.format, c.stamp, c.ledger, known.since,
      case when c.stamp is distinct from wanted.stamp then c.facts::text end as facts,
      case when c.stamp <> coalesce(wanted.stamp, -1) and c.format <= ${CASE_FORMAT} then
        json_build_object(${ROW_TABLES.map(listJson).join(", ")})::text
      end as lists,
      case when c.id notnull then (
        select json_agg(${rowJson(ROW_TABLES_BY_NAME.dispatches)})
        from json_array_elements_text(wanted.message_ids) m (id), lateral (
          select * from waybill.dispatches
          where tenant = c.tenant and case_id = c.id and ${exactly("message_id", "m.id")}
        ) t
      ) end as earlier
    from unnest($1::waybill.${WANTED_CASE.name}[]) with ordinality wanted
    left join lateral (${caseAt("*", "wanted.tenant", "wanted.type", "wanted.key")}) c on true
    left join lateral (
      select wanted.version as since where case
        when c.stamp <> wanted.stamp and c.version - wanted.version between 1 and wanted.reach
        then wanted.stamp = (
          select e.case_stamp from waybill.events e
          where e.tenant = c.tenant and e.case_id = c.id and e.version <= wanted.version
            and e.case_stamp notnull
          order by e.commit_id desc limit 1
        )
      end
      offset 0
    ) known on true
    order by wanted.ordinality`,
};

export async function loadCases(
  database: Database,
  requests: readonly LoadRequest[],
  client?: Queryable,
): Promise<(LoadedCase | NewerFormat)[]> {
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
    const snapshot = snapshotOf(row, requests[index] as LoadRequest);
    return { snapshot, release: row.release ?? 0, earlier: row.earlier ?? [] };
  });
}

function snapshotOf(row: LoadedRow, { address, known, mostKept }: LoadRequest): Snapshot {
  if (row.id === null) return Snapshot.absent(address);
  if (row.lists === null || row.facts === null) {
    return Object.assign(known as Snapshot, { shared: false });
  }
  const { id, version, ledger } = row;
  const facts = JSON.parse(row.facts) as Fields;
  const caseRow = { type: address.type, key: address.key, id, version, facts, ledger };
  const rows = storedRows(row.lists);
  const lists = listsOf(rows);
  const continued = row.since === null ? undefined : known;
  continued?.state.absorb(caseRow, lists);
  const snapshot = continued ?? new Snapshot(CaseState.load(caseRow, lists));
  if (!continued && lists.dispatches.length === mostKept) {
    snapshot.state.keptUpTo = lists.dispatches.at(-1)?.id;
  }
  snapshot.read(row.stamp, rows, row.facts.length);
  snapshot.shared = known !== undefined;
  return snapshot;
}

/** Oldest first. Each is taken to weigh the same. */
function storedRows(text: string): StoredRow[] {
  const { frames, ...lists } = JSON.parse(text) as LoadedLists;
  const rows: StoredRow[] = [];
  const add = (table: TableName, row: Row, citations?: StoredRow["citations"]) =>
    rows.push({ table, row, bytes: 0, citations });
  for (const [table, list] of Object.entries(lists)) {
    for (const row of list) add(table as TableName, row);
  }
  for (const { row, citations } of frames.map(frameOf)) add("frames", row, citations);
  for (const stored of rows) stored.bytes = Math.ceil(text.length / rows.length);
  return rows.sort((one, other) => one.row.id - other.row.id);
}
