import { format } from "node:util";
import { Refusal } from "../values/refusal.js";
import type { Fields } from "../values/value.js";
import type { EvidenceFile, LogLevel, TaskContext, TaskLog } from "./config.js";
import { copyOf } from "./json-form.js";
import { mediaTypeOf } from "./media-type.js";
import type { Run } from "./run.js";
import { callTool } from "./tool-broker.js";

/** A class, because getters on a prototype cost nothing until they are used. */
export class Task implements TaskContext {
  readonly tenant: string;
  readonly caseType: string;
  readonly caseKey: readonly string[];
  readonly attempt: number;
  readonly skillVersion: number;
  readonly idempotencyKey: string;
  // Private at run time too: user code must not reach the lease or the host through its context.
  readonly #run: Run;
  #facts: Fields | undefined;
  #messages: TaskContext["messages"] | undefined;
  #attached: TaskContext["attached"] | undefined;
  #log: TaskLog | undefined;

  constructor(run: Run) {
    this.#run = run;
    this.tenant = run.site.tenant;
    this.caseType = run.site.address.type;
    this.caseKey = [...run.site.address.key];
    this.attempt = run.attempt.attempt;
    this.skillVersion = run.attempt.skillVersion;
    this.idempotencyKey = run.attempt.idempotencyKey;
  }

  get id(): string {
    return taskIdOf(this.#run);
  }

  get signal(): AbortSignal {
    return this.#run.signal;
  }

  get facts(): Fields {
    return (this.#facts ??= copyOf(this.#run.attempt.facts));
  }

  get messages(): TaskContext["messages"] {
    return (this.#messages ??= structuredClone(this.#run.messages));
  }

  get attached(): TaskContext["attached"] {
    return (this.#attached ??= structuredClone(this.#run.attempt.task.detail.attached ?? []));
  }

  get call(): TaskContext["call"] {
    return (tool, input) => handled(callTool(this.#run, tool, input, this));
  }

  get read(): TaskContext["read"] {
    return (id) => handled(readEvidence(this.#run, id));
  }

  get cite(): TaskContext["cite"] {
    return (id) => {
      this.#run.evidence.require(id);
      (this.#run.cited ??= new Set()).add(id);
    };
  }

  get store(): TaskContext["store"] {
    return (bytes, mediaType) => handled(storeEvidence(this.#run, bytes, mediaType));
  }

  get log(): TaskLog {
    return (this.#log ??= logOf(this.#run));
  }
}

/** A rejection that the handler never awaits would otherwise end the process. */
function handled<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(() => {});
  return promise;
}

function taskIdOf({ host, site, attempt }: Run): string {
  return host.taskId(site, attempt.task);
}

export async function readEvidence(run: Run, id: string): Promise<EvidenceFile> {
  run.evidence.require(id);
  const file = await run.host.evidence.read(run.site.tenant, id);
  if (!file) throw new Refusal("NOT_FOUND", `there is no evidence ${id}`);
  return file;
}

async function storeEvidence(run: Run, bytes: Uint8Array, mediaType: string): Promise<string> {
  if (!(bytes instanceof Uint8Array)) throw new TypeError("task.store takes a Uint8Array");
  // Copied at once, since the hash and the content are read at different times.
  const id = await run.host.evidence.add(
    run.site.tenant,
    Buffer.from(bytes),
    mediaTypeOf(mediaType),
    `task ${taskIdOf(run)}`,
  );
  run.evidence.add(id);
  return id;
}

function logOf(run: Run): TaskLog {
  const { host, site, attempt } = run;
  const fields = {
    tenant: site.tenant,
    caseType: site.address.type,
    caseKey: site.address.key,
    task: taskIdOf(run),
    skill: attempt.skill.name,
    attempt: attempt.attempt,
  };
  const at =
    (level: LogLevel) =>
    (...values: unknown[]) =>
      host.log[level](fields, format(...values));
  const levels = { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
  return Object.assign(at("info"), levels);
}
