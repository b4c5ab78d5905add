import { randomUUID } from "node:crypto";
import type { Command } from "../kernel/commands.js";
import {
  addressMessage,
  addressPost,
  addressRelay,
  type PostInput,
} from "../kernel/messages/address.js";
import type { LinkedRelease } from "../kernel/outcome.js";
import type { CaseAddress, DispatchRow } from "../kernel/rows.js";
import type { Relay } from "../kernel/frames.js";
import { findErasedThread } from "../store/erasure/erased-threads.js";
import { remember } from "../values/per-type.js";
import { Refusal } from "../values/refusal.js";
import { cleanText } from "../values/text.js";
import type { Caller, Published, PublishInput } from "./engine.js";
import { caseRefOf } from "./case-ref.js";
import { IndexRouter } from "./indexes/index-router.js";
import { REQUEST_BYTES, type RequestOptions } from "./queue/queued-case.js";
import { tracePublish } from "./tracing.js";
import { refuseIfAway } from "./unavailable.js";
import type { Relays } from "./work/relays.js";
import type { Services } from "./work/services.js";

interface Addressed {
  readonly address: CaseAddress;
  readonly command: Command;
}

/** A message whose case is not known until a release has read it. */
interface UnaddressedMessage {
  read(release: LinkedRelease): Addressed;
  readonly options: RequestOptions;
  /** It comes from outside, and so counts towards the queue's bound. */
  readonly outside: boolean;
}

/**
 * Finds the cases of messages and queues them, in order. Each method gives a promise for each
 * message once all have been queued.
 */
export class Publisher {
  /** By tenant: messages that wait for its release to be checked. Later ones wait behind them. */
  private readonly held = new Map<string, Promise<unknown>>();

  /** By tenant, from when it first has a message by index. */
  private readonly routers = new Map<string, IndexRouter>();

  constructor(
    private readonly services: Services,
    private readonly relays: Relays,
  ) {}

  /** Settles when the messages that are now looking for their cases have been answered. */
  routed(): Promise<unknown> {
    return Promise.all([...this.routers.values()].map((router) => router.answered()));
  }

  publish(tenant: string, inputs: readonly PublishInput[], caller: Caller) {
    const messages = inputs.map(
      ({ message, payload, id, formerId, thread, waitToken }): UnaddressedMessage => {
        // The id is given before the first try, so that no later one can publish it twice.
        const input = {
          message,
          payload,
          id: id ?? randomUUID(),
          formerId,
          party: caller.party,
          scopeFacts: caller.scopeFacts,
          within: caller.within,
          thread,
          waitToken,
        };
        return {
          read: (release) =>
            signed(addressMessage(release, input, this.services.clock.now()), caller),
          options: { guard: caller.guard, isNew: (id === undefined || id === null) && !formerId },
          outside: true,
        };
      },
    );
    return this.send(tenant, messages);
  }

  /** A repeat of a post whose thread's id has been erased goes to the case that knows it. */
  async post(tenant: string, input: PostInput, caller: Caller) {
    const { pool } = this.services.database;
    const key = [input.channel, cleanText(input.thread)];
    const erased = await findErasedThread(pool, tenant, key, cleanText(input.id)).catch(
      refuseIfAway,
    );
    const post = { ...input, thread: erased ?? input.thread };
    const read = (release: LinkedRelease) => signed(addressPost(release, post), caller);
    return this.send(tenant, [{ read, options: { guard: caller.guard }, outside: true }]);
  }

  relay(tenant: string, relays: readonly Relay[], caller: Caller) {
    const messages = relays.map((relay): UnaddressedMessage => ({
      read: (release) => signed(addressRelay(release, relay, this.services.clock.now()), caller),
      options: {},
      outside: false,
    }));
    return this.send(tenant, messages);
  }

  /** A refusal counts only under a release that is known to be the newest. */
  private async send(
    tenant: string,
    messages: readonly UnaddressedMessage[],
  ): Promise<Promise<Published>[]> {
    const { releases } = this.services;
    const known = releases.known(tenant);
    const readings = messages.map((unaddressed) => tryToRead(unaddressed, known));
    const refused = readings.some((reading) => reading instanceof Refusal);
    const ahead = this.held.get(tenant);
    if (!refused && !ahead) return this.queue(tenant, messages, readings, known);

    const sent = Promise.all([refused ? releases.refresh(tenant) : known, ahead]).then(
      ([newest]) => {
        const again = newest === known ? readings : messages.map((it) => tryToRead(it, newest));
        return this.queue(tenant, messages, again, newest);
      },
    );
    const held = Promise.allSettled([sent, ahead]).then(() => {
      if (this.held.get(tenant) === held) this.held.delete(tenant);
    });
    this.held.set(tenant, held);
    return sent;
  }

  private queue(
    tenant: string,
    messages: readonly UnaddressedMessage[],
    readings: readonly (Addressed | Refusal)[],
    release: LinkedRelease | undefined,
  ): Promise<Published>[] {
    const router = this.routerFor(tenant, release);
    return messages.map(async (unaddressed, index) => {
      const reading = readings[index] as Addressed | Refusal;
      if (reading instanceof Refusal) throw reading;
      const caseRef = caseRefOf(tenant, reading.address);
      let trace: string | undefined;
      const traced = (command: Command) => (trace === undefined ? command : { ...command, trace });
      const again = (later: LinkedRelease) => {
        const { address, command } = unaddressed.read(later);
        if (caseRefOf(tenant, address).name === caseRef.name) return traced(command);
        throw new Refusal("UNAVAILABLE", "A deploy has just moved this message. Send it again.");
      };
      const submit = (begun?: string) => {
        trace = begun;
        const command = traced(reading.command);
        const options = {
          reading: { release: release?.number ?? 0, again },
          bytes: unaddressed.outside ? REQUEST_BYTES + JSON.stringify(reading.command).length : 0,
          ...unaddressed.options,
        };
        return router && command.kind === "publish"
          ? router.submit(caseRef, command, options, messages)
          : this.services.queue.submit(caseRef, command, options);
      };
      const executed = await tracePublish(caseRef, reading.command, submit);
      const dispatch = executed.dispatch as DispatchRow;
      const { id, version } = executed.case;
      return { case: { id, version }, dispatch, duplicate: executed.duplicate ?? false };
    });
  }

  private routerFor(tenant: string, release: LinkedRelease | undefined): IndexRouter | undefined {
    if (!this.routers.has(tenant) && release && remember(findsByIndex, release, hasBy, release)) {
      this.routers.set(tenant, new IndexRouter(this.services, this.relays, release.linked.limits));
    }
    return this.routers.get(tenant);
  }
}

const findsByIndex = new WeakMap<LinkedRelease, boolean>();

function hasBy({ linked }: LinkedRelease): boolean {
  return linked.all("message").some(({ by }) => by !== undefined);
}

function signed({ address, command }: Addressed, { actor, repeatRiskMs }: Caller): Addressed {
  return { address, command: { actor, repeatRiskMs, ...command } };
}

function tryToRead(
  unaddressed: UnaddressedMessage,
  release: LinkedRelease | undefined,
): Addressed | Refusal {
  if (!release) return new Refusal("BAD_USER_INPUT", "Nothing has been deployed yet");
  try {
    return unaddressed.read(release);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
