import { setTimeout as sleep } from "node:timers/promises";
import type { DatabaseHost } from "./connection-hosts.js";
import { Connection } from "./connection.js";
import { readServerState, type ServerState } from "./server-state.js";

const POLL_MS = 1000;
/** Silence is counted in ticks of a timer, so that a pause of this process is not taken for it. */
const SILENCE = { ticks: 10, tickMs: 500 };

/** The host has neither answered nor refused, as when its machine or its network has gone. */
export class Silence extends Error {}

export interface HostListener {
  answered(state: ServerState): void;
  failed(error: Error): void;
}

/** Asks one host for its state every second, on a connection of its own. */
export class HostWatch {
  /** Settles once the host has answered or failed for the first time. */
  readonly asked: Promise<void>;
  readonly #stopping = new AbortController();
  #connection: Connection | undefined;

  constructor(
    private readonly host: DatabaseHost,
    private readonly listener: HostListener,
    asksAtOnce: boolean,
  ) {
    this.asked = asksAtOnce ? this.#ask() : Promise.resolve();
    void this.asked.then(() => this.#keepAsking());
  }

  /** The next question goes by a new connection, which may lead to another server. */
  reconnect(): void {
    const connection = this.#connection;
    this.#connection = undefined;
    connection?.leave();
  }

  stop(): void {
    this.#stopping.abort();
    this.reconnect();
  }

  async #keepAsking(): Promise<void> {
    const { signal } = this.#stopping;
    for (;;) {
      // On the beat, as routines are, so that an idle process wakes once for them all.
      const waitMs = POLL_MS - ((performance.now() + 2) % POLL_MS) + 2;
      await sleep(waitMs, undefined, { signal, ref: false }).catch(() => {});
      if (signal.aborted) return;
      await this.#ask();
    }
  }

  async #ask(): Promise<void> {
    let connection: Connection | undefined;
    let ticks = 0;
    const timer = setInterval(() => {
      if (++ticks < SILENCE.ticks) return;
      connection?.hangUp(new Silence(`no answer for ${(ticks * SILENCE.tickMs) / 1000} s`));
    }, SILENCE.tickMs);
    try {
      const isNew = !this.#connection;
      this.#connection ??= new Connection({ connectionString: this.host.url, sharesSession: true });
      connection = this.#connection;
      if (isNew) await (connection.connect() as Promise<unknown>);
      const state = await readServerState(connection);
      if (connection === this.#connection) this.listener.answered(state);
    } catch (error) {
      if (connection !== this.#connection) return;
      this.reconnect();
      this.listener.failed(error as Error);
    } finally {
      clearInterval(timer);
    }
  }
}
