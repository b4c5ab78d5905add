import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import { WebSocket } from "ws";
import { dice } from "../support/random/dice.js";
import { CLAIM, COMPLETE, CORRECT, isUnknown, PUBLISH } from "./client.js";
import { drawJob, KINDS, upTo } from "./jobs.js";
import { repair } from "./operator.js";
import type { Rig } from "./rig.js";

/** No job is begun while this many are unfinished, so a slow machine only takes longer. */
const OPEN_JOBS = 600;
/** Shorter than many of the API's outages, which must not count against a task. */
const LEASE_SECONDS = 5;

const REVIEWS = "{ reviews(first: 100) { nodes { id version } } }";
const COMPLETIONS = `subscription ($after: String) {
  events(filter: { kinds: [PROCESS_COMPLETED] }, after: $after) { cursor caseKey }
}`;

/** The people and systems around Waybill. They use only its API, and note what it tells them. */
export class Load {
  readonly told = { jobs: [], messages: [], decisions: [], completions: [], events: [] };
  /** Those of the jobs that have been seen to finish. */
  steps = 0;
  private readonly stepsOf = new Map<string, number>();
  private feeding = true;
  private readonly errands = new Set<Promise<void>>();

  constructor(
    private readonly rig: Rig,
    private readonly seed: number,
  ) {}

  get openJobs(): number {
    return this.told.jobs.length - this.told.events.length;
  }

  async start(stepsPerSecond: number): Promise<void> {
    const cursor = await this.rig.client.get("{ cursor }");
    this.begin(this.feed(stepsPerSecond));
    this.repeat(() => this.listen(this.told.events.at(-1)?.cursor ?? cursor));
    this.repeat(() => this.review());
    this.repeat(() => this.claim());
  }

  stopFeeding(): void {
    this.feeding = false;
  }

  /** Once the rig has halted, waits for the last answers. */
  async ended(): Promise<void> {
    while (this.errands.size > 0) await Promise.all(this.errands);
  }

  private async feed(stepsPerSecond: number): Promise<void> {
    const drawing = dice(this.seed);
    for (let dueAt = Date.now(); this.feeding && !this.rig.signal.aborted;) {
      if (Date.now() < dueAt || this.openJobs >= OPEN_JOBS) {
        await sleep(50);
        continue;
      }
      const job = drawJob(drawing, this.told.jobs.length);
      const steps = KINDS[job.kind].steps(job.size);
      this.told.jobs.push(job);
      this.stepsOf.set(job.no, steps);
      dueAt = Math.max(dueAt, Date.now() - 1000) + (steps / stepsPerSecond) * 1000;
      this.begin(this.send(job, drawing.chance(10)));
    }
  }

  private async send(job, twice: boolean): Promise<void> {
    const { no, kind, size } = job;
    const replies = upTo(kind === "TALK" ? size : 0).map((number) => ({
      message: "Reply",
      id: `reply-${number}`,
      payload: { no, number },
    }));
    for (const input of [{ message: "Begin", id: "begin", payload: job }, ...replies]) {
      for (const _ of upTo(twice ? 2 : 1)) {
        const answer = await this.rig.client.insist(PUBLISH, { input }, this.rig.signal);
        if (this.outcomeOf(answer) !== "accepted") continue;
        this.told.messages.push({ no, messageId: input.id, dispatchId: answer.value.dispatch.id });
      }
    }
    if (kind === "REPAIR") await repair(this.rig, no, this.outcomeOf.bind(this));
  }

  /** Two people correct each review at once, each to a number that is used only then. */
  private async review(): Promise<void> {
    const { client } = this.rig;
    const { decisions } = this.told;
    const open = await client.ask(REVIEWS);
    if (this.outcomeOf(open) !== "accepted") return;
    const decide = async (review) => {
      const decision = { ...review, correction: decisions.length + 1, outcome: "unknown" };
      decisions.push(decision);
      decision.outcome = this.outcomeOf(await client.ask(CORRECT, decision), "CONFLICT");
    };
    await Promise.all(open.value.nodes.flatMap((review) => [decide(review), decide(review)]));
  }

  private async claim(): Promise<void> {
    const request = { skill: "Outside", leaseSeconds: LEASE_SECONDS };
    const claimed = await this.rig.client.ask(CLAIM, request);
    if (this.outcomeOf(claimed) !== "accepted") return;
    for (const claim of claimed.value) this.begin(this.complete(claim));
  }

  /** One kind of order is always returned too late at its first attempt. */
  private async complete({ leaseToken, taskId, attempt, input: { value } }): Promise<void> {
    if (value === 3 && attempt === 1) await sleep(LEASE_SECONDS * 1000 + 100);
    const result = { value, worker: "outside", attempt };
    const answer = await this.rig.client.insist(COMPLETE, { leaseToken, result }, this.rig.signal);
    this.told.completions.push({ taskId, attempt, outcome: this.outcomeOf(answer, "CONFLICT") });
  }

  /** Reads until its connection ends, which it sees to itself after every hundredth event. */
  private async listen(after: string): Promise<void> {
    const { api, key } = this.rig;
    if (!api.url) return;
    const socket = createClient({
      url: `${api.url.replace("http", "ws")}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${key}` },
      retryAttempts: 0,
    });
    const refused = ([{ extensions, message }]) => this.outcomeOf({ ...extensions, message });
    try {
      for await (const item of socket.iterate({ query: COMPLETIONS, variables: { after } })) {
        if (item.errors) return void refused(item.errors);
        this.steps += this.stepsOf.get(item.data.events.caseKey[0]);
        if (this.told.events.push(item.data.events) % 100 === 0) return;
      }
    } catch (error) {
      if (Array.isArray(error)) refused(error);
    } finally {
      await Promise.allSettled([socket.dispose()]);
    }
  }

  private outcomeOf(answer, expectedCode?: string): "accepted" | "refused" | "unknown" {
    if (!answer.code) return "accepted";
    if (answer.code === expectedCode) return "refused";
    if (!isUnknown(answer)) this.rig.complain(`A caller got ${answer.code}: ${answer.message}`);
    return "unknown";
  }

  private repeat(round: () => Promise<void>): void {
    if (this.rig.signal.aborted) return;
    this.begin(
      round()
        .then(() => sleep(200))
        .then(() => this.repeat(round)),
    );
  }

  private begin(errand: Promise<void>): void {
    const watched = errand
      .catch((error) => this.rig.complain(`A caller failed: ${error.stack}`))
      .finally(() => this.errands.delete(watched));
    this.errands.add(watched);
  }
}
