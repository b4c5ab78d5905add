import type { Tool } from "../ir/definition.js";
import { Refusal } from "../values/refusal.js";
import { normalText } from "../values/text.js";
import type { Value } from "../values/value.js";
import type { TaskContext } from "./config.js";
import { AttemptError, failureOf } from "./failure.js";
import { copyOf, jsonForm } from "./json-form.js";
import type { AttemptRun } from "./run.js";
import { findHandler, servesTenant } from "./serving.js";

/**
 * The one way to a tool, for handlers, models and external workers. The tool runs only after the
 * kernel has allowed, counted and audited the call. Rejects with the kernel's `Refusal`, or with
 * what the tool threw.
 */
export async function callTool(
  run: AttemptRun,
  given: string,
  input: unknown,
  context: TaskContext,
): Promise<Value> {
  const { config, host, location, attempt } = run;
  if (typeof given !== "string") throw new Refusal("BAD_USER_INPUT", "a tool's name is a string");
  const name = normalText(given);
  requireRunning(run);
  const { toolInput = {} } = await host.callTool(location, {
    kind: "callTool",
    taskId: attempt.taskId,
    token: attempt.token,
    tool: name,
    input: inputOf(run, name, input),
  });
  const tool = location.linked.get("tool", name);
  for (const id of location.linked.evidenceIn(
    { kind: "struct", fields: tool.parameters },
    toolInput,
  )) {
    run.evidence.require(id);
  }
  const handler = servesTenant(config, location.tenant)
    ? findHandler(config.tools, name)
    : undefined;
  if (!handler) throw new Refusal("UNAVAILABLE", `the configuration has no tool ${name}`);
  return outputOf(run, tool, await handler(copyOf(toolInput), context));
}

function requireRunning(run: AttemptRun): void {
  if (run.ended) throw new Refusal("CONFLICT", "the attempt has ended, so it may call no tool");
}

function inputOf(run: AttemptRun, name: string, input: unknown): Value {
  try {
    return jsonForm(input ?? {}, run.location.linked.limits);
  } catch (error) {
    const { code, message } = error as Refusal;
    throw new Refusal(code, `the input of tool ${name} is not valid: ${message}`);
  }
}

async function outputOf(run: AttemptRun, tool: Tool, returned: unknown): Promise<Value> {
  if (!tool.result) return null;
  const { linked, tenant } = run.location;
  const invalid = (why: string) =>
    new AttemptError(
      "INVALID_TOOL_OUTPUT",
      `the output of tool ${tool.name} is not valid: ${why}`,
      true,
    );
  let output: Value;
  try {
    output = linked.decode(tool.result, jsonForm(returned, linked.limits), run.host.now());
  } catch (error) {
    throw invalid(failureOf(error).error);
  }
  for (const id of linked.evidenceIn(tool.result, output)) {
    if (!(await run.host.evidence.has(tenant, id))) throw invalid(`there is no evidence ${id}`);
    run.evidence.add(id);
  }
  // Decoding may share a field's default with the release.
  return copyOf(output);
}
