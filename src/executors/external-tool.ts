import type { Attempt } from "../kernel/outcome.js";
import { Refusal } from "../values/refusal.js";
import type { Value } from "../values/value.js";
import type { Config } from "./config.js";
import { failureOf } from "./failure.js";
import type { Host, AttemptLocation } from "./host.js";
import { AttemptRun } from "./run.js";
import { taskContext } from "./task-context.js";
import { callTool } from "./tool-broker.js";

const TOOL_TIMEOUT_MS = 60_000;

export interface ExternalCall {
  readonly tool: string;
  readonly input: unknown;
  /** The evidence in the input, which the caller has been found to be allowed to cite. */
  readonly evidence: readonly string[];
}

/** A tool call by an external worker, whose attempt runs elsewhere. */
export async function callToolFor(
  config: Config,
  host: Host,
  location: AttemptLocation,
  attempt: Attempt,
  { tool, input, evidence }: ExternalCall,
): Promise<Value> {
  const run = new AttemptRun(config, host, location, attempt);
  if (run.role.contextMessages > 0) await run.loadMessages();
  for (const id of evidence) run.evidence.add(id);
  let timer: NodeJS.Timeout | undefined;
  const timedOut = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new Error(`tool ${tool} gave no answer within ${TOOL_TIMEOUT_MS} ms`);
      reject(error);
      run.abort(error);
    }, TOOL_TIMEOUT_MS);
  });
  try {
    return await Promise.race([callTool(run, tool, input, taskContext(run)), timedOut]);
  } catch (thrown) {
    if (thrown instanceof Refusal) throw thrown;
    // What a tool throws is for the operator's log, not for a caller outside.
    throw new Error(`tool ${tool} failed: ${failureOf(thrown).error}`);
  } finally {
    run.ended = true;
    clearTimeout(timer);
  }
}
