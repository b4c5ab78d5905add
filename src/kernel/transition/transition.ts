import type { TableVersion } from "../../rules/tables/table-version.js";
import { isList } from "../../values/fields.js";
import { sizeOf } from "../../values/size-of.js";
import type { Limits } from "../../values/limits.js";
import type { Fields } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { CaseEvent, EventData, EventKind } from "../events.js";
import { abridgeFacts } from "./abridge-facts.js";
import { NO_CHAIN } from "./chain.js";
import type {
  Attempt,
  BlockChange,
  Changes,
  Context,
  LinkedRelease,
  Releases,
  TableName,
  Tables,
} from "../outcome.js";
import type { StepKinds } from "../paths/step-kind.js";
import type { CaseRow, Id, Ledger, Attribution, Time } from "../rows.js";
import type { CaseState } from "../state/case-state.js";
import { IdMap } from "../state/id-map.js";
import { ROW_BYTES } from "../state/row-size.js";
import { Agenda } from "./agenda.js";
import { haveOneWriter, tidyEvents } from "./tidy-events.js";

/** Two clocks that differ by more than this do not just run apart: one of them has jumped. */
export const CLOCK_SKEW_MS = 2000;

export const POINTER_BYTES = 8;

export const NO_SOURCE: Attribution = {
  processId: null,
  process: null,
  workflowId: null,
  role: null,
  taskId: null,
};

/** A row as its writer gives it: the version is the transition's. */
export type UnversionedRow<Row> = Row extends unknown ? Omit<Row, "version"> : never;

interface Write {
  readonly table: TableName;
  readonly id: Id;
  readonly row: Tables[TableName];
  readonly previous: Tables[TableName] | undefined;
}

export interface Mark {
  readonly bytes: number;
  readonly writes: number;
  readonly events: number;
  readonly work: number;
  readonly ended: number;
  readonly blocks: number;
  readonly case: CaseRow;
}

/** Records the changes of one transition, each with its event, and can take them back. */
export class Transition {
  readonly state: CaseState;
  readonly releases: Releases;
  readonly context: Context;
  readonly stepKinds: StepKinds;
  readonly limits: Limits;
  /** Time goes back within a case only if the clock was wrong at its last transition. */
  readonly now: Time;
  readonly version: number;
  readonly agenda = new Agenda();
  readonly started: Attempt[] = [];
  readonly ended: string[] = [];
  readonly blocks: BlockChange[] = [];
  /** Who the events are put down to. */
  actor: string | null = null;
  /** That of the command, or else of the task whose end is being followed. */
  trace: string | undefined = undefined;
  chain = NO_CHAIN;
  firings = 0;
  /** About how many bytes of new rows, values and events it holds. */
  bytes = 0;
  /** How many more branches it may remove. */
  branchesToDrop = 2000;

  readonly #before: CaseRow;
  readonly #writes: Write[] = [];
  readonly #events: CaseEvent[] = [];
  #lastId: Id;
  /** The last FACTS_CHANGED, unless a mark has been taken since: it might be needed again then. */
  #lastFacts: { event: CaseEvent<"FACTS_CHANGED">; newBytes: number; bytes: number } | undefined;

  /** With their versions. A roll-back leaves them, since what it took back has decided something. */
  #tablesRead: Map<string, number | null> | undefined;

  constructor(releases: Releases, state: CaseState, context: Context, stepKinds: StepKinds) {
    const { ledger, version } = state.case;
    this.state = state;
    this.releases = releases;
    this.context = context;
    this.stepKinds = stepKinds;
    this.limits = releases.current.linked.limits;
    const now = Math.floor(context.now);
    this.now = ledger.at - now > CLOCK_SKEW_MS ? now : Math.max(now, ledger.at);
    this.version = version + 1;
    this.#before = state.case;
    this.#lastId = Math.max(ledger.lastId, this.now * 1000 - 1, (context.firstId ?? 0) - 1);
    ledger.backlog?.forEach((work) => this.agenda.add(work));
  }

  release(row: { readonly release: number }): LinkedRelease {
    const { current } = this.releases;
    return row.release === current.number ? current : this.releases.get(row.release);
  }

  readTable(name: string): TableVersion | undefined {
    const version = this.context.tables?.get(name);
    (this.#tablesRead ??= new Map()).set(name, version?.number ?? null);
    return version;
  }

  newId(): Id {
    return ++this.#lastId;
  }

  /** Takes over the row, which must be a new object. */
  put<Name extends TableName, Row extends UnversionedRow<Tables[Name]>>(
    table: Name,
    unversioned: Row,
  ): Row & { readonly version: number } {
    const written = unversioned as Row & { version: number };
    written.version = this.version;
    const row = written as unknown as Tables[Name];
    const { id } = row;
    const before = this.state.rowBytes;
    this.#writes.push({ table, id, row, previous: this.state.replace(table, id, row) });
    this.bytes += Math.max(0, this.state.rowBytes - before);
    return written;
  }

  drop(frame: Tables["frames"]): void {
    this.put("frames", patched(frame, { live: false }));
  }

  note(change: Partial<Ledger>, facts: Fields = this.state.case.facts): void {
    const { id, type, key, version, ledger } = this.state.case;
    this.state.case = { id, type, key, version, facts, ledger: patched(ledger, change) };
  }

  emit<Kind extends EventKind>(kind: Kind, source: Attribution, data: EventData[Kind]): void {
    const { processId, process, workflowId, role, taskId } = source;
    const { version, now: at, actor } = this;
    const event = { kind, version, at, actor, processId, process, workflowId, role, taskId, data };
    this.#events.push(event as CaseEvent);
    this.bytes += ROW_BYTES;
    if ("output" in data) this.bytes += sizeOf(data.output);
  }

  /**
   * `newBytes` leaves out the items that a list shares with its last version. A loop that adds to a
   * list would hold each version of it, though only the last is recorded.
   */
  emitFacts(source: Attribution, data: EventData["FACTS_CHANGED"], newBytes: number): void {
    this.emit("FACTS_CHANGED", source, data);
    const event = this.#events.at(-1) as CaseEvent<"FACTS_CHANGED">;
    const earlier = this.#lastFacts;
    if (earlier && haveOneWriter(earlier.event, event)) {
      this.bytes -= earlier.bytes;
      newBytes += earlier.newBytes;
      data.facts = patched(earlier.event.data.facts, data.facts);
      Object.assign(earlier.event.data, { facts: {} });
    }
    let places = 0;
    for (const value of Object.values(data.facts)) if (isList(value)) places += value.length;
    const bytes = Math.min(sizeOf(data.facts), newBytes + places * POINTER_BYTES);
    this.bytes += bytes;
    this.#lastFacts = { event, newBytes, bytes };
  }

  mark(): Mark {
    this.#lastFacts = undefined;
    return {
      bytes: this.bytes,
      writes: this.#writes.length,
      events: this.#events.length,
      work: this.agenda.added,
      ended: this.ended.length,
      blocks: this.blocks.length,
      case: this.state.case,
    };
  }

  rollBack(mark: Mark): void {
    while (this.#writes.length > mark.writes) {
      const { table, id, previous } = this.#writes.pop()!;
      this.state.replace(table, id, previous);
    }
    while (this.#events.length > mark.events) this.#events.pop();
    while (this.ended.length > mark.ended) this.ended.pop();
    while (this.blocks.length > mark.blocks) this.blocks.pop();
    this.agenda.truncate(mark.work);
    this.state.case = mark.case;
    this.bytes = mark.bytes;
    this.#lastFacts = undefined;
  }

  get hasChanges(): boolean {
    const { ledger } = this.#before;
    if (this.#writes.length > 0 || this.#events.length > 0) return true;
    const { overfull, arriving } = this.state.case.ledger;
    return (
      ledger.backlog !== undefined || ledger.overfull !== overfull || ledger.arriving !== arriving
    );
  }

  /** Ends the transition. `cascade` is kept for the next one if it is given. */
  close(cascade: Ledger["cascade"]): Changes | null {
    if (!this.hasChanges) {
      this.state.case = this.#before;
      return null;
    }
    if (this.#tablesRead) this.#auditTables(this.#tablesRead);
    if (this.#events.length === 0) this.emit("CASE_ADVANCED", NO_SOURCE, {});
    const { id, type, key, facts } = this.state.case;
    const { events, edited } = abridgeFacts(tidyEvents(this.#events), this.#before);
    const ledger = patched(this.state.case.ledger, {
      at: this.now,
      lastId: this.#lastId,
      instances: this.#instanceVersions(),
      backlog: this.agenda.isEmpty ? undefined : this.agenda.waiting(),
      cascade,
      edited,
    });
    this.state.case = { id, type, key, version: this.version, facts, ledger };
    return this.#changes(events);
  }

  /** So the audit has every version that the transition read, and it can be played again. */
  #auditTables(untold: Map<string, number | null>): void {
    for (const { kind, data } of this.#events) if (kind === "TABLE_READ") untold.delete(data.table);
    for (const [table, version] of untold) this.emit("TABLE_READ", NO_SOURCE, { table, version });
  }

  eventsSince(mark: Mark): readonly CaseEvent[] {
    return this.#events.slice(mark.events);
  }

  /** A process instance's version is that of the last transition that told of it. */
  instanceVersion(id: Id): number {
    const hasMoved = this.#events.some((event) => event.processId === id);
    return hasMoved ? this.version : (this.#before.ledger.instances[id] ?? this.version);
  }

  #instanceVersions(): Ledger["instances"] {
    // With `{}`, V8 would make a hidden class for each id.
    const versions: Record<Id, number> = Object.create(null);
    for (const id of this.state.tables.processes.keys()) versions[id] = this.instanceVersion(id);
    return versions;
  }

  #changes(events: CaseEvent[]): Changes {
    const previousLastId = this.#before.ledger.lastId;
    const changes = {
      case: this.state.case,
      previousLastId,
      bytes: this.bytes,
      events,
      processes: [],
      workflows: [],
      tasks: [],
      dispatches: [],
      deliveries: [],
      alerts: [],
      frames: [],
    };
    const lists: Record<TableName, Tables[TableName][]> = changes;
    const last = new IdMap<Write>();
    for (const write of this.#writes) last.set(write.id, write);
    for (const { table, id, row } of last.values()) {
      const cameAndWent = table === "frames" && id > previousLastId && !row.live;
      if (!cameAndWent) lists[table].push(row);
    }
    return changes;
  }
}
