import { setTimeout as sleep } from "node:timers/promises";
import { type DatabaseHost, hostsOf } from "./connection-hosts.js";
import type { Connection } from "./connection.js";
import { ConnectionFailure, UnusableDatabase } from "./failures.js";
import { HostWatch, Silence } from "./host-watch.js";
import { isSameServer, type ServerState } from "./server-state.js";

/** At the start, how long the other hosts get to show a newer primary than the first that answers. */
const OTHER_HOSTS_MS = 500;

/** What this process has seen of one primary's time. */
export interface Timeline {
  readonly system: string;
  readonly number: number;
  isSynchronous: boolean;
  /** How far a standby is known to have the write-ahead log, in bytes. */
  confirmedUpTo: number;
}

interface Server {
  readonly host: DatabaseHost;
  /** Undefined for a connection that is being opened. */
  state?: ServerState;
}

/**
 * Knows which host of an address is the primary, and ends the connections that lead anywhere else.
 * It only follows what the servers say, and never promotes one. An address with one host is followed
 * too, since a proxy or a name may come to lead to another server.
 */
export class Primary {
  timeline: Timeline | undefined;
  /** The one before the last promotion, if this process was there. */
  previousTimeline: Timeline | undefined;
  /** A pooler that is busy keeps a question waiting too, so its silence proves nothing. */
  isBehindPooler = false;
  readonly #watches = new Map<DatabaseHost, HostWatch>();
  readonly #connections = new Map<Connection, Server>();
  /** Why a host is not the primary, or cannot be asked. */
  readonly #faults = new Map<DatabaseHost, NodeJS.ErrnoException>();
  readonly #systems = new Set<string>();
  readonly #onlyHost: DatabaseHost | undefined;
  #current: Required<Server> | undefined;
  #onFound = () => {};

  constructor(url: string) {
    const hosts = hostsOf(url);
    this.#onlyHost = hosts.length === 1 ? hosts[0] : undefined;
    for (const host of hosts) {
      const listener = {
        answered: (state: ServerState) => this.#noteAnswer(host, state),
        failed: (error: Error) => this.#noteFailure(host, error),
      };
      this.#watches.set(host, new HostWatch(host, listener, !this.#onlyHost));
    }
  }

  /** Where a new connection goes, if anywhere. */
  get host(): DatabaseHost | undefined {
    return this.#onlyHost ?? this.#current?.host;
  }

  /** Waits for the hosts' first answers. */
  async find(): Promise<void> {
    const found = new Promise<void>((resolve) => (this.#onFound = resolve));
    await Promise.race([
      Promise.all([...this.#watches.values()].map(({ asked }) => asked)),
      found.then(() => sleep(OTHER_HOSTS_MS, undefined, { ref: false })),
    ]);
    if (this.#systems.size < 2) return;
    throw new UnusableDatabase(
      "The hosts in the database's address belong to different PostgreSQL clusters. " +
        "List only one primary and its standbys.",
    );
  }

  /** Throws if there is no primary to connect to. */
  register(connection: Connection, host: DatabaseHost | undefined): void {
    if (!host) throw this.#absence();
    this.#connections.set(connection, { host });
    connection.once("end", () => this.#connections.delete(connection));
  }

  /** Throws unless the connection has reached the primary. */
  admit(connection: Connection, state: ServerState): Timeline | undefined {
    const server = this.#connections.get(connection);
    if (!server) throw this.#absence();
    server.state = state;
    const before = this.#current;
    const fault = this.#consider(server.host, state);
    // The watch's own session may still be on the server that this one has just replaced.
    if (before && before !== this.#current) this.#watches.get(server.host)!.reconnect();
    if (fault) throw new Error(`${server.host.name}: ${fault}`);
    return this.timeline;
  }

  close(): void {
    for (const watch of this.#watches.values()) watch.stop();
  }

  #noteAnswer(host: DatabaseHost, state: ServerState): void {
    const fault = this.#consider(host, state);
    // Older connections may lead to another server than the watch does, whose silence it would miss.
    if (fault && this.#onlyHost) this.#leave(host, fault);
    // A session keeps the default that it began with, and an only host may lead elsewhere by now.
    const isReadOnly = !state.isWritable && !state.isStandby;
    if (isReadOnly || (this.#onlyHost && (fault || state.isStandby))) {
      this.#watches.get(host)!.reconnect();
    }
  }

  /** A host that refuses a new connection may still serve the old ones. */
  #noteFailure(host: DatabaseHost, error: Error): void {
    this.#faults.set(host, error);
    if (error.cause instanceof Silence && !this.isBehindPooler) this.#leave(host, error.message);
  }

  /** Takes the server as the primary, or says why not. */
  #consider(host: DatabaseHost, state: ServerState): string | undefined {
    if (!this.#onlyHost) this.#systems.add(state.system);
    const fault = this.#faultOf(state);
    if (fault) {
      this.#faults.set(host, new Error(fault));
      if (!this.#onlyHost) this.#leave(host, fault);
      return fault;
    }
    this.#faults.delete(host);
    const current = this.#current;
    if (current && current.host !== host && !this.#faults.has(current.host)) {
      // Two proxies may lead to one server.
      if (isSameServer(state, current.state)) return undefined;
      if (state.timeline === current.state.timeline) return "another host is the primary";
    }
    if (!state.isStandby) this.#noteTimeline(state);
    if (current?.host !== host || !isSameServer(state, current.state)) this.#moveTo(host, state);
    return undefined;
  }

  /** An only host may be read-only, so that queries and `db verify` still work there. */
  #faultOf({ system, timeline, isStandby, isWritable }: ServerState): string | undefined {
    const known = this.timeline;
    if (isStandby) return this.#onlyHost && !known ? undefined : "it is a standby";
    if (known?.system === system && timeline < known.number) {
      return `it is a former primary, on timeline ${timeline} where ${known.number} has begun`;
    }
    if (this.#onlyHost) return undefined;
    if (known && known.system !== system) return "it belongs to another cluster";
    return isWritable ? undefined : "it is read-only";
  }

  #noteTimeline({ system, timeline: number, isSynchronous }: ServerState): void {
    const known = this.timeline;
    if (known?.system === system && known.number === number) {
      known.isSynchronous = isSynchronous;
      return;
    }
    this.previousTimeline = known?.system === system ? known : undefined;
    this.timeline = { system, number, isSynchronous, confirmedUpTo: 0 };
  }

  #moveTo(host: DatabaseHost, state: ServerState): void {
    this.#current = { host, state };
    this.#onFound();
    this.#hangUp(
      (it) => it.host !== host || !isSameServer(it.state ?? state, state),
      "The database's primary has changed",
    );
  }

  #leave(host: DatabaseHost, why: string): void {
    if (this.#current?.host === host) this.#current = undefined;
    this.#hangUp((it) => it.host === host, `${host.name}: ${why}`);
  }

  #hangUp(isLeft: (server: Server) => boolean, why: string): void {
    for (const [connection, server] of this.#connections) {
      if (!isLeft(server)) continue;
      this.#connections.delete(connection);
      connection.hangUp(new Error(why));
    }
  }

  #absence(): ConnectionFailure {
    const faults = [...this.#faults];
    const reasons = faults.map(([{ name }, { message }]) => `${name}: ${message}`).sort();
    const code = faults.find(([, fault]) => fault.code)?.[1].code;
    const error = new Error(`No host is a primary (${reasons.join(", ")})`);
    return new ConnectionFailure(Object.assign(error, { code }));
  }
}
