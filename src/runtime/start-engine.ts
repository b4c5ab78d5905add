import type { Config } from "../executors/config.js";
import type { Host } from "../executors/host.js";
import type { Command } from "../kernel/commands.js";
import type { PostInput } from "../kernel/messages/address.js";
import type { CaseAddress } from "../kernel/rows.js";
import { Vacuum } from "../store/cases/vacuum.js";
import type { Database } from "../store/database.js";
import { wasRolledBack } from "../store/failures.js";
import type { Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";
import { isStorable } from "../values/text.js";
import { Clock } from "./clock.js";
import type * as api from "./engine.js";
import { erase, type Erasure, type ErasureRequest } from "./erasure/erase.js";
import type { Feed } from "./feed/feed.js";
import { createHost } from "./host.js";
import { Inbox } from "./inbox/inbox.js";
import { CaseFinder } from "./indexes/case-finder.js";
import { isExpected, logFailure, Loops } from "./loops.js";
import { NewerFormats } from "./newer-formats.js";
import type { SenderOptions } from "./outbox/sender.js";
import { Outbox } from "./outbox/outbox.js";
import { Publisher } from "./publisher.js";
import { CaseQueue } from "./queue/case-queue.js";
import { CommandDecider } from "./queue/command-decider.js";
import { caseRefOf } from "./case-ref.js";
import { REQUEST_BYTES } from "./queue/queued-case.js";
import type { BatchServices } from "./queue/batch-runner.js";
import { ReleaseCache } from "./release-cache.js";
import { EntryWriter } from "./reports/entry-writer.js";
import { RESTORED_NOTICE, RestoreWatch } from "./restore-watch.js";
import { SearchWriter } from "./search-writer.js";
import { TableCache } from "./tables/table-cache.js";
import { refuseIfAway, stopping } from "./unavailable.js";
import { waitAtMost } from "./wait-at-most.js";
import { Claims } from "./work/claims.js";
import { DeadRows } from "./work/dead-rows.js";
import { type BackgroundWork, WorkAfterCommit } from "./work/work-after-commit.js";
import { LocalWorker } from "./work/local-worker.js";
import { setPaused, waitForStarts } from "./work/pause.js";
import { Relays } from "./work/relays.js";
import { Roster } from "./work/roster.js";
import { Scheduler } from "./work/scheduler.js";
import type { Services } from "./work/services.js";

export interface EngineOptions extends Pick<BatchServices, "log" | "pause">, SenderOptions {
  readonly database: Database;
  readonly feed: Pick<Feed, "committed" | "watch" | "watchErasures" | "unreadiness">;
  readonly limits: Limits;
  readonly config: Config;
  /** Whether this process takes jobs and runs attempts. */
  readonly worker: boolean;
  /** How many attempts it runs at once. */
  readonly concurrency?: number | undefined;
  /** How long `stop` lets them finish. */
  readonly drainMs?: number | undefined;
  /** How long a worker may be silent before its attempts are given to others. */
  readonly silenceMs?: number | undefined;
  /** Whether a standby that was promoted before this process began counts as having lost nothing. */
  readonly trustsPromotions?: boolean | undefined;
}

const SILENCE_MS = 10_000;
/** How long `stop` waits for the last commits. */
const CLOSING_MS = 3000;
/** Within this time, work on a case that has failed is tried again. */
const LONGEST_RETRY_MS = 15_000;

export async function startEngine(options: EngineOptions): Promise<api.Engine> {
  const engine = new PostgresEngine(options);
  try {
    await engine.start();
  } catch (error) {
    await engine.stop();
    throw error;
  }
  return engine;
}

/**
 * Workers take up again whatever was left undone, so only they count the failures of single items.
 * One bad case then cannot take the API's processes out of service. A lost connection is left out,
 * since the loops tell of it, and they know at once when it is over.
 */
function reporterFor(loops: Loops, { log, worker }: EngineOptions): Services["report"] {
  const work = "the work on a case, delivery or webhook";
  const loop = worker ? loops.add(work, LONGEST_RETRY_MS) : undefined;
  return (error) => {
    logFailure(log, error, work);
    if (wasRolledBack(error) || !isExpected(error)) loop?.failed(error);
  };
}

class PostgresEngine implements api.Engine {
  readonly releases: ReleaseCache;
  readonly tables: TableCache;
  readonly host: Host;
  private readonly services: Services;
  private readonly background: BackgroundWork;
  private readonly publisher: Publisher;
  private readonly inbox: Inbox;
  private readonly vacuum: Vacuum;
  private readonly searchWriter: SearchWriter;
  private readonly entryWriter: EntryWriter;
  private stopped: Promise<void> | undefined;

  constructor(private readonly options: EngineOptions) {
    const { database, limits, config, log, concurrency = 2500, silenceMs = SILENCE_MS } = options;
    const loops = new Loops(log);
    const report = reporterFor(loops, options);
    const clock = new Clock((jumpMs) => log.warn({ jumpMs }, "The database's clock has jumped"));
    const roster = new Roster(database);
    const newerFormats = new NewerFormats(database, roster, log);
    const releases = new ReleaseCache(database, limits, newerFormats);
    const tables = new TableCache(database, limits);
    const decider = new CommandDecider(
      releases,
      tables,
      clock,
      (caseRef) => new WorkAfterCommit(this.background, caseRef),
    );
    this.vacuum = new Vacuum(database.pool, report);
    const queue = new CaseQueue(
      { ...options, releases, tables, newerFormats, decider, report, vacuum: this.vacuum },
      limits,
    );
    const giveUp = (token: string) => this.background.worker?.attempts.giveUp(token);
    const host = createHost({ database, limits, log, clock, queue, giveUp });
    const restore = new RestoreWatch(database, log, options.trustsPromotions);
    const services = {
      database,
      queue,
      finder: new CaseFinder(database),
      releases,
      newerFormats,
      roster,
      restore,
      deadRows: new DeadRows(database, clock),
      clock,
      host,
      config,
      loops,
      report,
    };
    this.releases = releases;
    this.tables = tables;
    this.host = host;
    this.services = services;
    this.searchWriter = new SearchWriter(services);
    this.entryWriter = new EntryWriter(services);
    const relays: Relays = new Relays(services, (...sent) => this.publisher.relay(...sent));
    this.publisher = new Publisher(services, relays);
    this.inbox = new Inbox({ ...options, engine: this, restore, loops, report, silenceMs });
    const worker = options.worker
      ? new LocalWorker(services, { concurrency, silenceMs })
      : undefined;
    const destinations = limits.channelDestinations;
    this.background = {
      services,
      worker,
      outbox: worker && new Outbox(services, worker, { ...options, destinations }),
      scheduler: new Scheduler(services),
      relays,
      claims: new Claims(services),
    };
  }

  async start(): Promise<void> {
    await this.services.restore.start();
    await this.background.scheduler.start();
    await this.background.worker?.start();
    this.background.outbox?.wake();
    this.options.feed.watch(() => this.background.outbox?.lookSoon());
    for (const writer of [this.searchWriter, this.entryWriter]) {
      this.options.feed.watch(() => writer.lookSoon());
      writer.lookSoon();
    }
    this.options.feed.watchErasures((caseId) => this.services.queue.dropCached(caseId));
    this.inbox.start();
  }

  get config(): Config {
    return this.services.config;
  }

  set config(config: Config) {
    this.services.config = config;
    this.background.worker?.announce();
  }

  get unreadiness(): string | undefined {
    const { worker } = this.background;
    if (this.stopped) return "the process is draining";
    if (this.isRestored) return RESTORED_NOTICE;
    const failing = [this.services.loops.unreadiness, this.options.feed.unreadiness].filter(
      Boolean,
    );
    if (failing.length > 0) return failing.join("; ");
    if (worker && worker.id === undefined) return "the worker's heartbeat is late";
    return worker && this.services.newerFormats.unreadiness;
  }

  get isRestored(): boolean {
    return this.services.restore.isRestored;
  }

  now(): number {
    return this.services.clock.now();
  }

  async publish(tenant: string, input: api.PublishInput, caller: api.Caller = {}) {
    this.checkOpen();
    const [published] = await this.publisher.publish(tenant, [input], caller);
    return published as Promise<api.Published>;
  }

  async publishMany(tenant: string, inputs: readonly api.PublishInput[], caller: api.Caller = {}) {
    this.checkOpen();
    const outcomes = await Promise.allSettled(await this.publisher.publish(tenant, inputs, caller));
    return outcomes.map((outcome) => {
      if (outcome.status === "fulfilled") return outcome.value;
      if (outcome.reason instanceof Refusal) return outcome.reason;
      throw outcome.reason;
    });
  }

  async post(tenant: string, input: PostInput, caller: api.Caller = {}) {
    this.checkOpen();
    const [posted] = await this.publisher.post(tenant, input, caller);
    return posted as Promise<api.Published>;
  }

  async receive(tenant: string, channel: string, webhook: api.Webhook): Promise<string> {
    this.checkOpen();
    return this.inbox.receive(tenant, channel, webhook);
  }

  async execute(
    tenant: string,
    address: CaseAddress,
    command: Command,
    guard?: api.Guard,
  ): Promise<api.Executed> {
    this.checkOpen();
    for (const [field, value] of Object.entries(command)) {
      if (typeof value !== "string" || isStorable(value)) continue;
      throw new Refusal("BAD_USER_INPUT", `${field} holds a NUL or a lone surrogate`, [field]);
    }
    const caseRef = caseRefOf(tenant, address);
    const options = { bytes: REQUEST_BYTES, guard };
    const executed = await this.services.queue.submit(caseRef, command, options);
    if (command.kind === "redirectMessage")
      await this.background.relays.sent(caseRef, executed.case);
    if (command.kind === "pauseProcess") {
      const { id: caseId, ledger } = executed.case;
      const instance = { tenant, caseId, id: command.processId, pausedAt: ledger.at };
      const { silenceMs = SILENCE_MS } = this.options;
      await waitForStarts(this.background, instance, silenceMs).catch(refuseIfAway);
    }
    return executed;
  }

  async setPaused(tenant: string, request: api.PauseRequest) {
    this.checkOpen();
    const { feed, silenceMs = SILENCE_MS } = this.options;
    return setPaused(this.background, { feed, silenceMs }, { ...request, tenant }).catch(
      refuseIfAway,
    );
  }

  async erase(tenant: string, request: ErasureRequest): Promise<Erasure> {
    this.checkOpen();
    return erase({ ...this.services, feed: this.options.feed }, tenant, request);
  }

  async claim(tenant: string, request: api.ClaimRequest): Promise<api.Claimed[]> {
    this.checkOpen();
    return this.background.claims.claim(tenant, request);
  }

  stop(): Promise<void> {
    return (this.stopped ??= this.drain());
  }

  private async drain(): Promise<void> {
    const { worker, outbox, scheduler, claims } = this.background;
    const { drainMs = 20_000 } = this.options;
    const claimsStopped = claims.stop();
    this.vacuum.stop();
    const inboxStopped = this.inbox.stop();
    await Promise.all([scheduler.stop(), worker?.drain(drainMs), outbox?.drain(drainMs)]);
    await waitAtMost(CLOSING_MS, this.publisher.routed());
    await this.services.queue.close(CLOSING_MS);
    await Promise.all([
      inboxStopped,
      this.searchWriter.stop(),
      this.entryWriter.stop(),
      claimsStopped,
      worker?.leave(),
    ]);
  }

  private checkOpen(): void {
    if (this.stopped) throw stopping();
  }
}
