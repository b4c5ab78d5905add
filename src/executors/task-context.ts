import { format } from "node:util";
import { Refusal } from "../values/refusal.js";
import type { Fields } from "../values/value.js";
import type { EvidenceFile, LogLevel, TaskContext, TaskLog } from "./config.js";
import { copyOf } from "./json-form.js";
import { mediaTypeOf } from "./media-type.js";
import type { Run } from "./run.js";
import { callTool } from "./tool-broker.js";

/** Every member is an own property, so that a handler may destructure or spread it. */
export function taskContext(run: Run): TaskContext {
  const { site, attempt } = run;
  let facts: Fields | undefined;
  let messages: TaskContext["messages"] | undefined;
  let attached: TaskContext["attached"] | undefined;
  let log: TaskLog | undefined;
  const context: TaskContext = {
    tenant: site.tenant,
    caseType: site.address.type,
    caseKey: [...site.address.key],
    attempt: attempt.attempt,
    skillVersion: attempt.skillVersion,
    idempotencyKey: attempt.idempotencyKey,
    call: (tool, input) => handled(callTool(run, tool, input, context)),
    read: (id) => handled(readEvidence(run, id)),
    store: (bytes, mediaType) => handled(storeEvidence(run, bytes, mediaType)),
    cite(id) {
      run.evidence.require(id);
      (run.cited ??= new Set()).add(id);
    },
    get id() {
      return taskIdOf(run);
    },
    get signal() {
      return run.signal;
    },
    get facts() {
      return (facts ??= copyOf(attempt.facts));
    },
    get messages() {
      return (messages ??= structuredClone(run.messages));
    },
    get attached() {
      return (attached ??= structuredClone(attempt.task.detail.attached ?? []));
    },
    get log() {
      return (log ??= logOf(run));
    },
  };
  return context;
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
