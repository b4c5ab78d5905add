import type pg from "pg";
import {
  type CaseHead,
  loadCases,
  type LoadedCase,
  type LoadRequest,
} from "../../store/cases/load-cases.js";
import { planLargeLoad } from "../../store/cases/load-large-case.js";
import type { Database } from "../../store/database.js";
import { NewerFormat } from "../../store/formats.js";
import { type Limits, limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { ReleaseCache } from "../release-cache.js";
import type { TableCache } from "../tables/table-cache.js";
import type { CommitOutcomes } from "./commit-outcomes.js";
import { NewCasePredictor } from "./new-case-predictor.js";
import { queueOwedMessages } from "./owed-messages.js";
import type { QueuedCase } from "./queued-case.js";
import type { QueuedCases } from "./queued-cases.js";

interface LoaderServices {
  readonly database: Database;
  readonly releases: ReleaseCache;
  readonly tables: TableCache;
  readonly limits: Limits;
}

/** Brings the snapshots of queued cases up to date, with the releases and tables that they need. */
export class CaseLoader {
  readonly newCases = new NewCasePredictor();

  constructor(
    private readonly services: LoaderServices,
    private readonly cases: QueuedCases,
    private readonly outcomes: CommitOutcomes,
  ) {}

  /** Gives the cases that it has read. The others must go back in the queue undecided. */
  async read(cases: readonly QueuedCase[], client?: pg.PoolClient): Promise<QueuedCase[]> {
    const { sequence } = this.cases;
    const read: QueuedCase[] = [];
    const waits: Promise<void>[] = [];
    const results = await loadCases(this.services.database, cases.map(requestOf), client);
    for (const [index, result] of results.entries()) {
      const queued = cases[index] as QueuedCase;
      let found: LoadedCase | Refusal | undefined;
      if (result instanceof NewerFormat || result.snapshot) found = result;
      else if (client && queued.isLarge) found = await this.readLarge(queued, result.head, client);
      else queued.isLarge ||= result.isLarge;

      if (found instanceof Refusal) this.outcomes.leaveToOthers(queued, found);
      if (!found || found instanceof Refusal) continue;
      const wait = this.adopt(queued, found);
      if (wait) waits.push(wait);
      if (queued.wantedTables) waits.push(this.readTables(queued, queued.wantedTables));
      read.push(queued);
    }
    await Promise.all(waits);
    await queueOwedMessages(this.services.database, this.cases, read, client);
    for (const queued of read) Object.assign(queued, { confirmedUpTo: sequence, mustLoad: false });
    return read;
  }

  private async readTables(queued: QueuedCase, wanted: ReadonlySet<string>): Promise<void> {
    queued.tables = await this.services.tables.newest(queued.caseRef.tenant, wanted);
  }

  /** Undefined if the case must wait for memory. */
  private async readLarge(queued: QueuedCase, head: CaseHead, client: pg.PoolClient) {
    const { limits } = this.services;
    const { memory } = this.cases;
    const wanted = queued.wantedValues ?? new Map<string, number>();
    const wantsTooMuch =
      [...wanted.values()].reduce((sum, bytes) => sum + bytes, 0) > limits.caseBytes;
    const load = await planLargeLoad(client, limits, head, {
      ...requestOf(queued),
      leftOut: queued.leftOut,
      wantedValues: wantsTooMuch ? [] : [...wanted.keys()],
      taskIds: queued.requests.flatMap(({ command }) =>
        "taskId" in command ? command.taskId : [],
      ),
    });
    const refusal = memory.refusalOf(load.memory);
    if (refusal) return refusal;
    const hasRoom = memory.makeRoom(queued.caseRef.name, load.memory);
    queued.neededMemory = hasRoom ? 0 : load.memory;
    if (!hasRoom) return undefined;
    if (!load.continues && !queued.unconfirmedCommit) this.cases.dropSnapshot(queued);
    // Counted from now on, so that the cases which grow meanwhile leave it the room.
    queued.isCounted = true;
    memory.note(queued.caseRef.name, load.memory);
    const loaded = await load.read();
    const { leftOut } = loaded.snapshot;
    if (leftOut && wantsTooMuch) leftOut.refusal = valuesTooLarge(limits);
    return loaded;
  }

  /** Gives a promise if releases must be loaded. */
  private adopt(queued: QueuedCase, { snapshot, release, descends, earlier }: LoadedCase) {
    // An unconfirmed write has committed only if the stored case descends from it.
    if (queued.unconfirmedCommit && !descends) {
      queued.unconfirmedCommit.afterCommit.abandoned();
      queued.unconfirmedCommit = undefined;
    }
    if (!queued.snapshot) this.newCases.note(queued, snapshot.stamp !== null);
    queued.snapshot = snapshot;
    queued.leftOut = snapshot.leftOut;
    queued.earlier = earlier;
    return this.services.releases
      .require(queued.caseRef.tenant, release, snapshot.state.releases())
      ?.catch((error) => {
        if (!(error instanceof NewerFormat)) throw error;
        this.outcomes.leaveToOthers(queued, error);
      });
  }
}

function requestOf(queued: QueuedCase): LoadRequest {
  return {
    tenant: queued.caseRef.tenant,
    address: queued.caseRef.address,
    known: queued.snapshot,
    insist: queued.unconfirmedCommit !== undefined,
    messageIds: queued.messageIds(),
    mostKept: queued.mostKept,
  };
}

function valuesTooLarge({ caseBytes }: Limits): Refusal {
  const limit = `${caseBytes} bytes (${limitName("caseBytes")})`;
  return new Refusal("LIMIT_EXCEEDED", `the values that it needs are larger than ${limit}`);
}
