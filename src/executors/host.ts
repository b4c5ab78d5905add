import type { AttemptEnd, WorkerCommand } from "../kernel/commands.js";
import type { Answer } from "../kernel/outcome.js";
import type { CaseAddress, Id, TaskRow } from "../kernel/rows.js";
import type { LinkedProgram } from "../rules/linked-program.js";
import type { Value } from "../values/value.js";
import type { CaseMessage, EvidenceFile, LogLevel } from "./config.js";
import type { PackedResult } from "./packed-result.js";

export type ToolCommand = Extract<WorkerCommand, { kind: "callTool" }>;

/** Where an attempt runs. */
export interface AttemptLocation {
  readonly tenant: string;
  readonly address: CaseAddress;
  readonly caseId: Id;
  /** The release that the task is pinned to. */
  readonly linked: LinkedProgram;
}

/** What executors need of the server, or of the scenario runner. One serves every attempt. */
export interface Host {
  now(): number;
  /** The task's id in the API. */
  taskId(location: AttemptLocation, task: TaskRow): string;
  /** Commits the command on the case. Rejects with the kernel's `Refusal`. */
  callTool(location: AttemptLocation, command: ToolCommand): Promise<Answer>;
  /** The case's last `count` messages, oldest first. */
  messages(location: AttemptLocation, count: number): Promise<readonly CaseMessage[]>;
  readonly evidence: EvidenceAccess;
  readonly log: Readonly<Record<LogLevel, (fields: object, message: string) => void>>;
}

export interface EvidenceAccess {
  /** Undefined if the tenant has none under that id. */
  read(tenant: string, id: string): Promise<EvidenceFile | undefined>;
  has(tenant: string, id: string): Promise<boolean>;
  /** Gives the id. */
  add(tenant: string, bytes: Uint8Array, mediaType: string, origin: string): Promise<string>;
}

/** With the lease, this is an `endAttempt` command. */
export interface AttemptReport {
  readonly end: AttemptEnd;
  /** If it is given, it stands for the result in `end`. */
  readonly packed?: PackedResult;
  readonly executor?: string;
  readonly model?: Value;
}

export interface RunningAttempt {
  /** Never rejects. It settles by the attempt's timeout, and at once after `abort`. */
  readonly report: Promise<AttemptReport>;
  /** Aborts `task.signal`, and reports CANCELLED unless the attempt has already ended. */
  abort(): void;
}
