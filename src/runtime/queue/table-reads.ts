import type { TableSource, TableVersion } from "../../rules/tables/table-version.js";
import type { TableCache, TablesAtHand } from "../tables/table-cache.js";
import type { QueuedCase } from "./queued-case.js";

/** The case must be loaded again, with the tables that it wants. */
export class TableNotAtHand extends Error {}

/** Gives the kernel its tables for one write of a case, and notes which it reads. */
export class TableReads implements TableSource {
  private tables: TablesAtHand | undefined;
  private isLacking = false;
  private read: Map<string, TableVersion | undefined> | undefined;

  constructor(
    private readonly cache: TableCache,
    private readonly queued: QueuedCase,
  ) {}

  /** If it has read any table: what the tenant's stamp must still be when the write commits. */
  get stamp(): number | undefined {
    return this.tables?.stamp;
  }

  get(table: string): TableVersion | undefined {
    const { cache, queued } = this;
    const read = (this.read ??= new Map<string, TableVersion | undefined>());
    if (read.has(table)) return read.get(table);
    (queued.wantedTables ??= new Set()).add(table);
    this.tables ??= queued.tables ?? cache.known(queued.caseRef.tenant);
    this.isLacking ||= !this.tables?.has(table);
    return read.set(table, this.tables?.get(table)).get(table);
  }

  /** The kernel has taken a table that was not in memory for one that was never loaded. */
  requireAtHand(): void {
    if (this.isLacking) throw new TableNotAtHand();
  }
}
