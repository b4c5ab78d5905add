import { LRUCache } from "lru-cache";
import { SetupError } from "../../app/setup-error.js";
import {
  type RecordedTime,
  type Recording,
  RECORDING_FORMAT,
  type RecordingIndex,
  type RecordingPage,
} from "../../authoring/replay/recording.js";
import type { Definitions } from "../../authoring/replay/replay-case.js";
import type { Release } from "../../ir/release.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { link } from "../../rules/link.js";
import {
  NO_TABLES,
  SAMPLE_VERSION,
  type TableSource,
  type TableVersion,
} from "../../rules/tables/table-version.js";
import type { Fields } from "../../values/value.js";
import { type ApiClient, RequestFailure } from "../api-client.js";

const VARIABLES = "$process: String, $since: DateTime, $type: String, $key: [String!]";
const FILTER = "process: $process, since: $since, type: $type, key: $key";
const INDEX = `query (${VARIABLES}) { it: recordingIndex(${FILTER}) }`;
const PAGE = `query (${VARIABLES}, $after: String) { it: recordings(${FILTER}, after: $after) }`;
const RELEASE = "query ($number: Int!) { it: recordedRelease(number: $number) }";
const TABLE = `query ($table: String!, $version: Int!, $offset: Int) {
  it: recordedTable(table: $table, version: $version, offset: $offset)
}`;

const MOST_CACHED_ROWS = 1_000_000;
const MOST_CACHED_RELEASES = 20;

type Filter = { process?: string; since?: string; type?: string; key?: string[] };
type SourcedRelease = LinkedRelease & { readonly sources: readonly string[] };
type StoredTable = { readonly rows: TableVersion | undefined };

/** What is tried on the recorded cases. */
export interface Trial {
  readonly tried: LinkedRelease;
  /** In place of every recorded version. */
  readonly tables?: TableSource;
  /** For a table of which the server has no rows. */
  readonly samples?: TableSource;
}

/** A case cannot be played, and the message says why. */
export class Unplayable extends SetupError {}

/** The recorded cases of a server, with the releases and tables that they need. */
export class Archive {
  readonly #releases = new LRUCache<number, SourcedRelease>({ max: MOST_CACHED_RELEASES });
  readonly #tables = new LRUCache<string, StoredTable>({
    maxSize: MOST_CACHED_ROWS,
    sizeCalculation: ({ rows }) => Math.min(MOST_CACHED_ROWS, 1 + (rows?.rows.length ?? 0)),
  });

  private constructor(
    private readonly api: ApiClient,
    private readonly filter: Filter,
    readonly index: RecordingIndex,
  ) {}

  static async open(api: ApiClient, filter: Filter): Promise<Archive> {
    const index = await ask<RecordingIndex>(api, INDEX, filter);
    if (index.format === RECORDING_FORMAT) return new Archive(api, filter, index);
    throw new SetupError("The server runs another version of Waybill. Use that version here too");
  }

  /** The server reads the next page while this one is played. */
  async *cases(): AsyncGenerator<RecordingPage["cases"][number]> {
    const read = (after?: string) => ask<RecordingPage>(this.api, PAGE, { ...this.filter, after });
    for (let coming: Promise<RecordingPage> | undefined = read(); coming;) {
      const { cases, next }: RecordingPage = await coming;
      coming = next === null ? undefined : read(next);
      // A failure is thrown when that page's turn comes.
      coming?.catch(() => {});
      for (const each of cases) {
        await new Promise(setImmediate);
        yield each;
      }
    }
  }

  async release(number: number): Promise<SourcedRelease> {
    let release = this.#releases.get(number);
    if (!release) {
      const stored = await ask<Release & { sources: string[] }>(this.api, RELEASE, { number });
      release = { ...stored, linked: link(stored.program, this.index.limits) };
      this.#releases.set(number, release);
    }
    return release;
  }

  /** Plays again for as long as `play` comes to want a table that is not in memory. */
  async withDefinitions<Result>(
    recording: Recording,
    { tried, tables = NO_TABLES, samples = NO_TABLES }: Trial,
    play: (definitions: Definitions) => Result,
  ): Promise<Result> {
    const releases = new Map<number, LinkedRelease>();
    for (const number of recording.releases) releases.set(number, await this.release(number));
    const held = new Map<string, StoredTable>();
    const wanted = new Map<string, [table: string, version: number]>();
    let missing: string | undefined;
    const table: Definitions["table"] = (name, moment, isTried) => {
      const given = isTried ? tables.get(name) : undefined;
      if (given) return given;
      const version = this.#versionAt(recording, name, moment);
      if (version === null) return undefined;
      const key = `${name} ${version}`;
      const stored = held.get(key) ?? this.#tables.get(key);
      if (!stored) return void wanted.set(key, [name, version]);
      held.set(key, stored);
      const isSample = version === SAMPLE_VERSION;
      const rows = stored.rows ?? (isSample ? samples.get(name) : undefined);
      if (rows) return rows;
      missing = isSample
        ? `the table ${name} has no rows: give them with --table`
        : `version ${version} of the table ${name} has been pruned`;
      return undefined;
    };
    for (;;) {
      missing = undefined;
      const result = play({ tried, table, recorded: (number) => releases.get(number)! });
      if (wanted.size === 0 && missing) throw new Unplayable(missing);
      if (wanted.size === 0) return result;
      for (const [key, [name, version]] of wanted) {
        held.set(key, { rows: await this.#readTable(name, version) });
        this.#tables.set(key, held.get(key));
      }
      wanted.clear();
    }
  }

  /** The one that the case read then, or else the one that was in force, or else the first. */
  #versionAt({ reads }: Recording, table: string, { at, order }: RecordedTime): number | null {
    const read = reads.filter((it) => it.at === at && it.table === table);
    if (read.length > 0)
      return (read.findLast((it) => it.order <= order + 0.25) ?? read[0]!).version;
    const loads = this.index.loads.filter((it) => it.table === table);
    const [last, next] = [loads.findLast((it) => it.at <= at), loads.find((it) => it.at > at)];
    return next ? Math.max(1, next.version - 1) : (last?.version ?? SAMPLE_VERSION);
  }

  async #readTable(table: string, version: number): Promise<TableVersion | undefined> {
    type Part = { shape: string; rows: Fields[]; next: number | null };
    const parts: Part[] = [];
    try {
      for (let offset: number | null = 0; offset !== null; offset = parts.at(-1)!.next)
        parts.push(await ask<Part>(this.api, TABLE, { table, version, offset }));
    } catch (error) {
      if (error instanceof RequestFailure && error.code === "NOT_FOUND") return undefined;
      throw error;
    }
    const rows = parts.flatMap((part) => part.rows);
    return { number: version, shape: parts[0]!.shape, rows, indexes: new Map() };
  }
}

async function ask<Data>(api: ApiClient, query: string, variables: object): Promise<Data> {
  return (await api<{ it: Data }>(query, JSON.stringify(variables))).it;
}
