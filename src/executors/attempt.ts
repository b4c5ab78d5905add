import type { AttemptEnd } from "../kernel/commands.js";
import type { Attempt } from "../kernel/outcome.js";
import type { Fields, Value } from "../values/value.js";
import type { Config } from "./config.js";
import { AttemptError, failureOf } from "./failure.js";
import type { AttemptReport, Host, RunningAttempt, AttemptLocation } from "./host.js";
import { copyOf } from "./json-form.js";
import { PackedResult, packIfLarge } from "./packed-result.js";
import { checkResult, invalidResult } from "./result.js";
import { AttemptRun } from "./run.js";
import { executorName, findHandler } from "./serving.js";
import { taskContext } from "./task-context.js";

/** `setTimeout` fires at once past this. The kernel keeps a longer timeout by itself. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs one attempt of a code, ai or hybrid skill. Whatever user code does, this never throws. */
export function startAttempt(
  config: Config,
  host: Host,
  location: AttemptLocation,
  attempt: Attempt,
): RunningAttempt {
  const run = new AttemptRun(config, host, location, attempt);
  let resolve: (report: AttemptReport) => void;
  const report = new Promise<AttemptReport>((settle) => (resolve = settle));
  const timeoutMs = attempt.task.detail.timeoutMs ?? attempt.skill.timeoutMs ?? Infinity;
  const timer = timeoutMs <= LONGEST_TIMER_MS ? setTimeout(timeOut, timeoutMs) : undefined;

  function finish(end: AttemptEnd, abortReason?: Error, packed?: PackedResult): void {
    if (run.ended) return;
    run.ended = true;
    clearTimeout(timer);
    const ended = run.model ? { end, executor: attempt.skill.model, model: run.model } : { end };
    resolve(packed ? { ...ended, packed } : ended);
    if (abortReason) run.abort(abortReason);
  }

  function timeOut(): void {
    const message = `the attempt timed out after ${timeoutMs} ms`;
    finish({ state: "TIMED_OUT" }, new DOMException(message, "TimeoutError"));
  }

  execute(run).then(
    (given) => {
      const evidence = run.cited && [...run.cited];
      const [result, packed] = given instanceof PackedResult ? [null, given] : [given];
      const decodedAs = attempt.skill.result;
      finish({ state: "SUCCEEDED", result, decodedAs, evidence }, undefined, packed);
    },
    (thrown: unknown) => finish(failureOf(thrown)),
  );
  return {
    report,
    abort() {
      if (run.ended) return;
      finish({ state: "CANCELLED" }, new DOMException("the attempt was ended", "AbortError"));
    },
  };
}

/** Gives a result that has passed `checkResult`, unless the attempt has ended meanwhile. */
async function execute(run: AttemptRun): Promise<Value | PackedResult> {
  const { config, location, attempt } = run;
  const { skill, skillVersion, task } = attempt;
  if (run.role.contextMessages > 0) {
    await run.loadMessages();
    if (run.ended) return null;
  }
  if (skill.executor === "ai") return askModel(run);

  const name = executorName(config, location.tenant, skill, skillVersion);
  const handler = name === undefined ? undefined : findHandler(config.handlers, name);
  if (!handler) {
    throw new AttemptError("NO_HANDLER", `the configuration has no handler ${skill.handler}`, true);
  }
  const returned: unknown = await handler(copyOf(task.input as Fields), taskContext(run));
  if (run.ended) return null;
  const hybrid = skill.executor === "hybrid";
  if (hybrid && returned === undefined) return askModel(run, "it declined");
  const checked = checkResult(run, returned);
  if ("result" in checked) return packIfLarge(checked.result);
  if (hybrid) return askModel(run, `its result is not valid: ${checked.fault}`);
  throw invalidResult(checked.fault);
}

/** The model's client is slow to load, and most deployments never need it. */
async function askModel(run: AttemptRun, handlerFault?: string): Promise<Value> {
  const { converse } = await import("./model/conversation.js");
  return converse(run, handlerFault);
}
