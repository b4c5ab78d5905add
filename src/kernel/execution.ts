import type { Value } from "../values/value.js";
import type { Time } from "./rows.js";

export type ExecutionState =
  "RUNNING" | "SUCCEEDED" | "FAILED" | "TIMED_OUT" | "LOST" | "CANCELLED";

/** One attempt. Attempts are few and always read with their task, so they are part of its row. */
export interface Execution {
  readonly attempt: number;
  readonly state: ExecutionState;
  /** The lease token: a secret between the kernel and the worker. */
  readonly token: string;
  readonly worker: string;
  readonly executor: string;
  readonly caseVersion: number;
  /** Only if a migration has since changed the task's input, from which it is otherwise worked out. */
  readonly inputHash?: string;
  readonly error?: string;
  readonly model?: Value;
  readonly toolCalls?: number;
  readonly startedAt: Time;
  readonly endedAt?: Time;
  /** If its lease ran out: when, which may be well before that was noticed. */
  readonly expiredAt?: Time;
  /** Waybill itself was away during the lease, so its loss says nothing about the task. */
  readonly isExcused?: true;
}
