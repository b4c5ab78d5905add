import { getHeapStatistics } from "node:v8";
import { LRUCache } from "lru-cache";
import {
  NO_TABLES,
  type TableSource,
  type TableVersion,
} from "../../rules/tables/table-version.js";
import type { Database } from "../../store/database.js";
import {
  readTableRows,
  readTablesInForce,
  type TablesInForce,
  type VersionKey,
} from "../../store/tables/read-versions.js";
import type { Limits } from "../../values/limits.js";
import { sizeOf } from "../../values/size-of.js";
import { ByteWindow } from "../byte-window.js";
import { singleFlight } from "../single-flight.js";
import { refuseIfAway } from "../unavailable.js";

/** A tenant's tables as they all stood at one moment. */
export interface TablesAtHand extends TableSource {
  readonly stamp: number;
  /** If not, `get` knows nothing of the table: it has been loaded, and its rows are not in memory. */
  has(table: string): boolean;
}

interface TenantTables {
  inForce: TablesInForce | undefined;
  samples: TableSource;
  readonly refresh: () => Promise<TablesInForce>;
}

/** How long a version that is not in force stays in memory, for whoever pages through it. */
const OLDER_MS = 60_000;
/** What a row takes in its index, beside its values. */
const INDEXED_BYTES = 100;
const SHARE_OF_HEAP = 0.25;
/** A version's size is not known until it has been read, so only so many are read at a time. */
const READS_AT_ONCE = 2;

/** The versions that this process has needed. A commit checks that they are still in force. */
export class TableCache {
  private readonly tenants = new Map<string, TenantTables>();
  private readonly versions: LRUCache<string, TableVersion>;
  private readonly reading = new Map<string, Promise<TableVersion>>();
  private readonly reads = new ByteWindow(READS_AT_ONCE);

  constructor(
    private readonly database: Database,
    limits: Limits,
  ) {
    const heapShare = Math.floor(SHARE_OF_HEAP * getHeapStatistics().heap_size_limit);
    const maxSize = Math.min(limits.tableCacheBytes, heapShare);
    this.versions = new LRUCache({
      maxSize,
      // A version that is larger than the cache would otherwise be read again for each use.
      sizeCalculation: ({ rows }) =>
        Math.min(sizeOf(rows) + INDEXED_BYTES * rows.length, Math.ceil(0.9 * maxSize)),
      ttlAutopurge: true,
    });
  }

  /** For `dev`: what stands in for the tables that have never been loaded. It is never stored. */
  useSamples(tenant: string, samples: TableSource): void {
    this.of(tenant).samples = samples;
  }

  /** The newest that this process has heard of, if it has heard of any. */
  known(tenant: string): TablesAtHand | undefined {
    const { inForce } = this.of(tenant);
    return inForce && this.atHand(tenant, inForce, (key) => this.versions.get(nameOf(key)));
  }

  /** The newest as of this call. It keeps these tables in memory for as long as it is held. */
  async newest(tenant: string, tables: Iterable<string>): Promise<TablesAtHand> {
    const inForce = await this.of(tenant).refresh();
    const held = new Map<VersionKey, TableVersion>();
    for (const table of tables) {
      const key = inForce.versions.get(table);
      if (key) held.set(key, await this.read(key));
    }
    return this.atHand(tenant, inForce, (key) => held.get(key));
  }

  /** The same for a caller that only reads, and so need not ask the database about no tables. */
  async newestOf(tenant: string, tables: readonly string[]): Promise<TableSource> {
    return tables.length === 0 ? NO_TABLES : this.newest(tenant, tables);
  }

  /** Any version that is stored. */
  read(key: VersionKey): Promise<TableVersion> {
    const name = nameOf(key);
    const found = this.versions.get(name) ?? this.reading.get(name);
    if (found) return Promise.resolve(found);
    const reading = this.readInTurn(key)
      .then((version) => this.keep(key, version), refuseIfAway)
      .finally(() => this.reading.delete(name));
    this.reading.set(name, reading);
    return reading;
  }

  /** After a load in this process, which has the rows and their index already. */
  async loaded(key: VersionKey, version: TableVersion): Promise<void> {
    this.keep(key, version);
    await this.of(key.tenant).refresh();
  }

  private async readInTurn(key: VersionKey): Promise<TableVersion> {
    await this.reads.enter(1);
    return readTableRows(this.database.pool, key).finally(() => this.reads.leave(1));
  }

  private keep(key: VersionKey, version: TableVersion): TableVersion {
    const newest = this.of(key.tenant).inForce?.versions.get(key.name)?.version ?? 0;
    this.versions.set(nameOf(key), version, { ttl: key.version < newest ? OLDER_MS : 0 });
    return version;
  }

  private atHand(
    tenant: string,
    { stamp, versions }: TablesInForce,
    rowsOf: (key: VersionKey) => TableVersion | undefined,
  ): TablesAtHand {
    const { samples } = this.of(tenant);
    const get = (table: string) => {
      const key = versions.get(table);
      return key ? rowsOf(key) : samples.get(table);
    };
    return { stamp, get, has: (table) => !versions.has(table) || get(table) !== undefined };
  }

  private of(tenant: string): TenantTables {
    let tables = this.tenants.get(tenant);
    if (!tables) {
      const refresh = singleFlight(() => this.check(tenant));
      this.tenants.set(tenant, (tables = { inForce: undefined, samples: NO_TABLES, refresh }));
    }
    return tables;
  }

  private async check(tenant: string): Promise<TablesInForce> {
    const tables = this.of(tenant);
    const before = tables.inForce;
    const now = await readTablesInForce(this.database.pool, tenant, before).catch(refuseIfAway);
    for (const key of before?.versions.values() ?? []) {
      const isReplaced = now.versions.get(key.name)?.version !== key.version;
      if (isReplaced) this.versions.delete(nameOf(key));
    }
    return (tables.inForce = now);
  }
}

function nameOf({ tenant, name, version, sha256 }: VersionKey): string {
  return `${sha256} ${version} ${name} ${tenant}`;
}
