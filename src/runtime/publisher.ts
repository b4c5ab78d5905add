import { randomUUID } from "node:crypto";
import type { Command } from "../kernel/commands.js";
import {
  addressMessage,
  addressPost,
  addressRelay,
  type PostInput,
} from "../kernel/dispatch/address.js";
import type { LinkedRelease } from "../kernel/outcome.js";
import type { CaseAddress, DispatchRow } from "../kernel/rows.js";
import type { Relay } from "../kernel/frames.js";
import { Refusal } from "../values/refusal.js";
import type { Caller, Published, PublishInput } from "./engine.js";
import { placeOf, REQUEST_BYTES, type RequestOptions } from "./queue/line.js";
import { tracePublish } from "./tracing.js";
import type { Services } from "./work/services.js";

interface Addressed {
  readonly address: CaseAddress;
  readonly command: Command;
}

/** A message whose case is not known until a release has read it. */
interface Letter {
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
  /** By tenant: messages that wait for its release to be checked, which none may overtake. */
  private readonly held = new Map<string, Promise<unknown>>();

  constructor(private readonly services: Services) {}

  publish(tenant: string, inputs: readonly PublishInput[], { actor, guard }: Caller) {
    const letters = inputs.map(({ message, payload, id, thread, waitToken }): Letter => {
      // The id is given before the first try, so that no later one can publish it twice.
      const input = { message, payload, id: id ?? randomUUID(), thread, waitToken };
      return {
        read: (release) => signed(addressMessage(release, input, this.services.clock.now()), actor),
        options: { guard, isNew: id === undefined || id === null },
        outside: true,
      };
    });
    return this.send(tenant, letters);
  }

  post(tenant: string, input: PostInput, { actor, guard }: Caller) {
    const read = (release: LinkedRelease) => signed(addressPost(release, input), actor);
    return this.send(tenant, [{ read, options: { guard }, outside: true }]);
  }

  relay(tenant: string, relays: readonly Relay[]) {
    const letters = relays.map((relay): Letter => ({
      read: (release) => addressRelay(release, relay, this.services.clock.now()),
      options: {},
      outside: false,
    }));
    return this.send(tenant, letters);
  }

  /** A refusal counts only under a release that is known to be the newest. */
  private async send(tenant: string, letters: readonly Letter[]): Promise<Promise<Published>[]> {
    const { releases } = this.services;
    const known = releases.known(tenant);
    const readings = letters.map((letter) => tryToRead(letter, known));
    const refused = readings.some((reading) => reading instanceof Refusal);
    const ahead = this.held.get(tenant);
    if (!refused && !ahead) return this.queue(tenant, letters, readings, known);

    const sent = Promise.all([refused ? releases.refresh(tenant) : known, ahead]).then(
      ([newest]) => {
        const again = newest === known ? readings : letters.map((it) => tryToRead(it, newest));
        return this.queue(tenant, letters, again, newest);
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
    letters: readonly Letter[],
    readings: readonly (Addressed | Refusal)[],
    release: LinkedRelease | undefined,
  ): Promise<Published>[] {
    return letters.map(async (letter, index) => {
      const reading = readings[index] as Addressed | Refusal;
      if (reading instanceof Refusal) throw reading;
      const place = placeOf(tenant, reading.address);
      let trace: string | undefined;
      const traced = (command: Command) => (trace === undefined ? command : { ...command, trace });
      const again = (later: LinkedRelease) => {
        const { address, command } = letter.read(later);
        if (placeOf(tenant, address).name === place.name) return traced(command);
        throw new Refusal("UNAVAILABLE", "A deploy has just moved this message. Send it again.");
      };
      const submit = (begun?: string) => {
        trace = begun;
        return this.services.queue.submit(place, traced(reading.command), {
          reading: { release: release?.number ?? 0, again },
          bytes: letter.outside ? REQUEST_BYTES + JSON.stringify(reading.command).length : 0,
          ...letter.options,
        });
      };
      const executed = await tracePublish(place, reading.command, submit);
      const dispatch = executed.dispatch as DispatchRow;
      return { case: executed.case, dispatch, duplicate: executed.duplicate ?? false };
    });
  }
}

function signed({ address, command }: Addressed, actor: string | undefined): Addressed {
  return { address, command: { actor, ...command } };
}

function tryToRead(letter: Letter, release: LinkedRelease | undefined): Addressed | Refusal {
  if (!release) return new Refusal("BAD_USER_INPUT", "Nothing has been deployed yet");
  try {
    return letter.read(release);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
