import { channel } from "node:diagnostics_channel";
import type { EventKind } from "../../kernel/events.js";
import type { Database, Queryable } from "../database.js";
import { type CaseWrite, CaseWriter, type WriteRequest } from "./case-write.js";
import { EVENTS, type Part, PARTS, TENANTS } from "./commit-parts.js";
import { commitStatement, CommitStatements } from "./commit-statement.js";
import { RecordArray } from "./record-array.js";

export interface Commit {
  /** Its row in the feed's list of commits. Null if it wrote no event. */
  readonly id: number | null;
  /** The stamps of the writes that met the conditions of winning, unless all did. */
  readonly winners: ReadonlySet<number> | undefined;
  readonly kinds: ReadonlySet<EventKind>;
  readonly endedFrames: number;
}

/** The driver gives an array of bigints as text. */
interface Committed {
  readonly id: number | null;
  readonly stamps: readonly string[] | null;
}

const prepared = new CommitStatements();

/** Tells the metrics of each statement. */
export const COMMITS = channel("waybill:commit");

export interface CommitNotice {
  readonly ms: number;
  readonly cases: number;
  readonly lost: number;
}

/**
 * Writes many cases in one statement: all of each case's rows, or none. A case is encoded as it is
 * added, into buffers that serve one statement after another, so its JSON text never grows old.
 */
export class CommitBatch {
  bytes = 0;
  private size = 0;
  private endedFrames = 0;
  private kinds = new Set<EventKind>();
  private readonly tenants = new Set<string>();
  private readonly records = PARTS.map(({ record }) => new RecordArray(record.types));

  /** If it throws, nothing of the case has been added. */
  add(request: WriteRequest): CaseWrite {
    const { write, records, bytes } = new CaseWriter(request, this.recordsOf(EVENTS).length);
    for (const { part, cells } of records) this.recordsOf(part).push(cells);
    for (const { events } of request.changes) for (const { kind } of events) this.kinds.add(kind);
    if ((request.release ?? request.tablesStamp) !== undefined) this.tenants.add(request.tenant);
    for (const { table, row } of write.rows)
      if (table === "frames" && !row.live) this.endedFrames++;
    this.size++;
    this.bytes += bytes;
    return write;
  }

  /** The batch is empty afterwards, whatever happens. */
  async commit(database: Database, client: Queryable = database.commitPool): Promise<Commit> {
    const { kinds, size, endedFrames } = this;
    for (const tenant of this.tenants) this.recordsOf(TENANTS).push([tenant]);
    const parts = PARTS.filter((part) => this.recordsOf(part).length > 0);
    const statement = database.preparedStatements
      ? prepared.covering(parts)
      : commitStatement(parts);
    try {
      const values = [size, ...statement.parts.map((part) => this.recordsOf(part).parameter())];
      const startedAt = performance.now();
      const [row] = await database.run<Committed>(statement, values, client);
      const { id, stamps } = row as Committed;
      const ms = performance.now() - startedAt;
      const lost = size - (stamps?.length ?? size);
      COMMITS.publish({ ms, cases: size, lost } satisfies CommitNotice);
      return { id, winners: stamps ? new Set(stamps.map(Number)) : undefined, kinds, endedFrames };
    } finally {
      for (const part of parts) this.recordsOf(part).clear();
      this.size = this.bytes = this.endedFrames = 0;
      this.kinds = new Set();
      this.tenants.clear();
    }
  }

  private recordsOf({ index }: Part): RecordArray {
    return this.records[index] as RecordArray;
  }
}
