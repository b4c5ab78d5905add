import { channel } from "node:diagnostics_channel";
import type { EventKind } from "../../kernel/events.js";
import type { Database, Queryable } from "../database.js";
import { BinaryArray, pushRow } from "./binary-array.js";
import { type CaseWrite, caseWrite, type WriteRequest } from "./case-write.js";
import { commitStatement, PARTS } from "./commit-statement.js";

export interface Commit {
  /** Its row in the feed's list of commits. Null if it wrote no event. */
  readonly id: number | null;
  /** The places of the writes that did not meet the conditions of winning, and wrote nothing. */
  readonly lost: readonly number[];
  readonly kinds: ReadonlySet<EventKind>;
}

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
  private kinds = new Set<EventKind>();
  /** By part. */
  private readonly columns = PARTS.map((part) =>
    part.columns.map(([, type]) => new BinaryArray(type)),
  );

  /** If it throws, nothing of the case has been added. */
  add(request: WriteRequest): CaseWrite {
    const { write, records, bytes } = caseWrite(request, this.size);
    for (const { part, cells } of records) pushRow(this.columns[part.index] ?? [], cells);
    for (const { events } of request.changes) for (const { kind } of events) this.kinds.add(kind);
    this.size++;
    this.bytes += bytes;
    return write;
  }

  /** The batch is empty afterwards, whatever happens. */
  async commit(database: Database, client?: Queryable): Promise<Commit> {
    const { kinds } = this;
    const parts = PARTS.filter(({ index }) => this.columns[index]?.[0]?.length);
    const used = ([] as BinaryArray[]).concat(
      ...parts.map(({ index }) => this.columns[index] ?? []),
    );
    try {
      const values = used.map((column) => column.parameter());
      const startedAt = performance.now();
      const [row] = await database.run<Commit>(commitStatement(parts), values, client);
      const { id, lost } = row as Commit;
      const ms = performance.now() - startedAt;
      COMMITS.publish({ ms, cases: this.size, lost: lost.length } satisfies CommitNotice);
      return { id, lost, kinds };
    } finally {
      for (const column of used) column.clear();
      this.size = this.bytes = 0;
      this.kinds = new Set();
    }
  }
}
