import { format } from "node:util";
import { Refusal } from "../values/refusal.js";
import type { Fields } from "../values/value.js";
import type { EvidenceFile, LogLevel, TaskContext, TaskLog } from "./config.js";
import { copyOf } from "./json-form.js";
import { mediaTypeOf } from "./media-type.js";
import type { AttemptRun } from "./run.js";
import { callTool } from "./tool-broker.js";

const HIDDEN = Symbol("hidden");

/** An attempt may have several contexts, and what is done to one's facts must not reach another's. */
interface ContextState {
  readonly run: AttemptRun;
  facts: Fields | undefined;
  log: TaskLog | undefined;
}

/** The members that are costly to make and that few handlers use. */
const ON_DEMAND = [
  { name: "id", getter: getterOf(({ run }) => taskIdOf(run)) },
  { name: "signal", getter: getterOf(({ run }) => run.signal) },
  { name: "facts", getter: getterOf((it) => (it.facts ??= copyOf(it.run.attempt.facts))) },
  { name: "log", getter: getterOf((it) => (it.log ??= logOf(it.run))) },
] as const;

/** Contexts share their getters. V8 would keep one that closed over its attempt until a full GC. */
function getterOf(valueOf: (hidden: ContextState) => unknown): PropertyDescriptor {
  return {
    enumerable: true,
    configurable: true,
    get(this: { [HIDDEN]: ContextState }) {
      return valueOf(this[HIDDEN]);
    },
  };
}

/** Every member is an own property, so that a handler may destructure or spread it. */
export function taskContext(run: AttemptRun): TaskContext {
  const { location, attempt } = run;
  const made: Omit<TaskContext, (typeof ON_DEMAND)[number]["name"]> = {
    tenant: location.tenant,
    caseType: location.address.type,
    caseKey: [...location.address.key],
    attempt: attempt.attempt,
    skillVersion: attempt.skillVersion,
    idempotencyKey: attempt.idempotencyKey,
    messages: run.messages.map((message) => copyOf({ ...message })),
    attached: copyOf(attempt.task.detail.attached ?? []),
    call: (tool, input) => handled(callTool(run, tool, input, context)),
    read: (id) => handled(readEvidence(run, id)),
    store: (bytes, mediaType) => handled(storeEvidence(run, bytes, mediaType)),
    cite(id) {
      run.evidence.require(id);
      (run.cited ??= new Set()).add(id);
    },
  };
  const hidden: ContextState = { run, facts: undefined, log: undefined };
  const context = Object.defineProperty(made, HIDDEN, { value: hidden }) as TaskContext;
  for (const { name, getter } of ON_DEMAND) Object.defineProperty(context, name, getter);
  return context;
}

/** A rejection that the handler never awaits would otherwise end the process. */
function handled<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(() => {});
  return promise;
}

function taskIdOf({ host, location, attempt }: AttemptRun): string {
  return host.taskId(location, attempt.task);
}

export async function readEvidence(run: AttemptRun, id: string): Promise<EvidenceFile> {
  run.evidence.require(id);
  const file = await run.host.evidence.read(run.location.tenant, id);
  if (!file) throw new Refusal("NOT_FOUND", `there is no evidence ${id}`);
  return file;
}

async function storeEvidence(
  run: AttemptRun,
  bytes: Uint8Array,
  mediaType: string,
): Promise<string> {
  if (!(bytes instanceof Uint8Array)) throw new TypeError("task.store takes a Uint8Array");
  // Copied at once, since the hash and the content are read at different times.
  const id = await run.host.evidence.add(
    run.location.tenant,
    Buffer.from(bytes),
    mediaTypeOf(mediaType),
    `task ${taskIdOf(run)}`,
  );
  run.evidence.add(id);
  return id;
}

function logOf(run: AttemptRun): TaskLog {
  const { host, location, attempt } = run;
  const fields = {
    tenant: location.tenant,
    caseType: location.address.type,
    caseKey: location.address.key,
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
