import type { EventKind } from "../kernel/events.js";
import type { DispatchDecision, DispatchKind } from "../kernel/rows.js";
import type { PublishInput } from "../runtime/engine.js";
import type { LoadCounts, LoadOptions } from "../runtime/tables/load-table.js";
import type { Fields } from "../values/value.js";

export type { EventKind, PublishInput };

export interface StartOptions {
  /** The folder of `.way` files and `waybill.config.ts`; by default the working folder. */
  readonly dir?: string | undefined;
  /** By default DATABASE_URL, or else a private PostgreSQL kept in `data`. */
  readonly databaseUrl?: string | undefined;
  /** By default `.waybill`, in the working folder. */
  readonly data?: string | undefined;
  /** Serves the API on 127.0.0.1; 0 picks a free port. Without it, there is no HTTP. */
  readonly port?: number | undefined;
}

/** Waybill running in this process, for tenant `default`. */
export interface App {
  readonly databaseUrl: string;
  /** With a `port`: the API's address, and an admin key for it. */
  readonly url?: string;
  readonly key?: string;
  /** Resolves once the message is durable. Rejects with a `Refusal`. */
  publish(input: PublishInput): Promise<{ dispatch: Dispatch; duplicate: boolean }>;
  /** All that commits after the call, or after the cursor `after`, until `stop`. */
  events(options?: EventOptions): AsyncIterableIterator<Event>;
  case(type: string, key: string | readonly string[]): Promise<Case | null>;
  /** Replaces all the rows of a table, or rejects with a `Refusal` that names every bad one. */
  loadTable(input: LoadOptions & { readonly rows: readonly object[] }): Promise<LoadCounts>;
  /** The newest version, or that one. Rejects with NOT_FOUND if there is none. */
  table(name: string, version?: number): Promise<{ version: number; rows: Fields[] }>;
  /** Lets running tasks finish, then closes all that was opened, so that the process can exit. */
  stop(): Promise<void>;
}

export interface EventOptions {
  readonly kinds?: readonly EventKind[];
  readonly caseType?: string;
  readonly caseKey?: string | readonly string[];
  readonly process?: string;
  readonly role?: string;
  readonly after?: string;
}

export interface Case {
  readonly facts: Fields;
  readonly version: number;
}

/** Its fields and ids are those of the API's `Dispatch`. */
export interface Dispatch {
  readonly id: string;
  readonly message: string | null;
  readonly messageId: string;
  readonly payload: Fields;
  readonly thread: string | null;
  readonly kind: DispatchKind;
  readonly reason: NonNullable<DispatchDecision["reason"]> | null;
  readonly detail: string | null;
  /** How many cases got it. */
  readonly reached: number;
  readonly keptUntil: string | null;
  readonly releaseNumber: number;
  readonly processInstanceIds: readonly string[];
  readonly taskIds: readonly string[];
  readonly at: string;
}

/** Its fields and ids are those of the API's `Event`. */
export interface Event {
  readonly cursor: string;
  readonly kind: EventKind;
  readonly at: string;
  readonly actor: string | null;
  readonly caseType: string | null;
  readonly caseKey: readonly string[] | null;
  readonly processInstanceId: string | null;
  readonly workflowInstanceId: string | null;
  readonly taskId: string | null;
  readonly data: Fields;
}
