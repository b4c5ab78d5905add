import type { EventBody, EventHeader, EventKind } from "../../kernel/events.js";
import type { Id } from "../../kernel/rows.js";
import { mostBytesOf } from "../stored-size.js";
import type { Fields, Value } from "../../values/value.js";
import { namedParties } from "../reads/tenures.js";

/** An event's place in the feed: its commit's position, and its own within the commit. */
export interface FeedLocation {
  readonly position: number;
  readonly offset: number;
}

export type EventRow = EventColumns & EventBody;

interface EventColumns extends FeedLocation, Omit<EventHeader, "version"> {
  readonly commitId: number;
  readonly tenant: string;
  /** These four are null for RELEASE_DEPLOYED. */
  readonly caseId: Id | null;
  readonly caseType: string | null;
  readonly caseKey: readonly string[] | null;
  readonly version: number | null;
  /** The facts that the reader asked for, as they were when it read the event. */
  readonly scope: Fields;
  /** Those of them that have changed since the case began. If by this event, with all their values. */
  readonly parties: Readonly<Record<string, readonly Value[] | null>>;
  /** The size of `data`. */
  readonly bytes: number;
}

/** Past the budget, a row comes without its data: it only shows that there is more. */
export type SelectedRow =
  EventRow | (EventColumns & { readonly kind: EventKind; readonly data: null });

export interface EventRows {
  readonly rows: EventRow[];
  readonly hasMore: boolean;
  /** It has fewer rows than were asked for, because of their size. */
  readonly isCut: boolean;
}

/**
 * A read ends with the event that passes this many bytes. A small read ends before the event that
 * would make it large, even if that is the first.
 */
export type ByteLimit = number | "small";

/** One event can hold all of a case's facts, so a count alone would not bound a read's memory. */
const BYTES_PER_READ = 8 * 1024 * 1024;
/** Measuring an event unpacks it. A read stops measuring once it may have unpacked this much more. */
const MEASURED_PER_BYTE = 16;
const NOT_MEASURED = 2 ** 31 - 1;

/** The SQL of `SelectedRow`s, in order, from the SQL of some events with their positions. */
export function selectRows(
  events: string,
  scopeFacts: string,
  mostBytes: ByteLimit = BYTES_PER_READ,
): string {
  const most = mostBytes === "small" ? BYTES_PER_READ / 2 : mostBytes;
  const fits = `sum(e.bytes) over earlier ${mostBytes === "small" ? "" : "- e.bytes"} < ${most}`;
  const estimate = mostBytesOf("e.data");
  return `
    select e.position, e.n as "offset", e.commit_id as "commitId", e.tenant, e.kind, e.version,
      e.at, e.actor, e.case_id as "caseId", e.case_type as "caseType", c.key::json as "caseKey",
      e.process_id as "processId", e.process, e.workflow_id as "workflowId", e.role,
      e.task_id as "taskId", c.scope, c.parties, e.bytes,
      case when ${fits} and e.bytes < ${NOT_MEASURED} then e.data end as data
    from (
      select e.*, case
        when sum(${estimate}) over earlier - ${estimate} >= ${MEASURED_PER_BYTE * most} then ${NOT_MEASURED}
        when pg_column_compression(e.data) isnull then pg_column_size(e.data)
        else octet_length(e.data::text)
      end as bytes
      from (${events}) e window earlier as (order by e.position, e.n)
    ) e,
      lateral (
        select min(key) as key,
          coalesce(json_object_agg(fact, facts -> fact) filter (where fact notnull), '{}') as scope,
          coalesce(
            json_object_agg(fact, ${namedParties("fact")}) filter (where fact notnull), '{}'
          ) as parties
        from waybill.cases c left join unnest(${scopeFacts}::text[]) fact on true
        where tenant = e.tenant and id = e.case_id
      ) c
    window earlier as (order by e.position, e.n)
    order by e.position, e.n`;
}

/** `selected` was read with a limit of one more than `limit`. */
export function takeRows(selected: readonly SelectedRow[], limit: number): EventRows {
  const rows = selected.slice(0, limit).filter((row): row is EventRow => row.data !== null);
  const isCut = rows.length < Math.min(limit, selected.length);
  return { rows, hasMore: rows.length < selected.length, isCut };
}
