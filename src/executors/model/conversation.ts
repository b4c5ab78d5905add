import type { ToolResultPart } from "ai";
import { limitName } from "../../values/limits.js";
import { cleanText } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import { AttemptError, failureOf } from "../failure.js";
import { checkResult, invalidResult, type CheckedResult } from "../result.js";
import type { AttemptRun } from "../run.js";
import { findProfile } from "../serving.js";
import { taskContext } from "../task-context.js";
import { callTool } from "../tool-broker.js";
import { allowance, earlierRecords, withReply, type ModelRecord } from "./budget.js";
import { complete, endpointOf, type ModelReply, type ToolRequest } from "./client.js";
import { faultMessage, openingMessage, promptVersion, systemPrompt } from "./prompt.js";
import { answerShape, toolShapes, type AnswerShape } from "./schema.js";

/** A model that is wrong twice running is better tried afresh, after the skill's backoff. */
const ANSWERS_PER_ATTEMPT = 2;
const NOTE_LENGTH = 1000;

/** Asks the skill's model, and runs its tool calls, until it gives a valid result. */
export async function converse(run: AttemptRun, handlerFault: string | undefined): Promise<Value> {
  const { location, signal } = run;
  const { skill, task } = run.attempt;
  const profile = findProfile(run.config, skill);
  if (!profile) {
    const message = `the handler gave no result (${handlerFault}), and the configuration has no model ${skill.model}`;
    throw new AttemptError("NO_MODEL", message, false);
  }
  const answer = skill.result && answerShape(location.linked, skill.result);
  const shapes = { schema: answer?.schema, tools: toolShapes(location.linked, skill, run.role) };
  const earlier = earlierRecords(task.detail.executions);
  let record: ModelRecord = (run.model = {
    profile: skill.model,
    model: profile.model,
    promptVersion: promptVersion(run, shapes),
    requests: 0,
    questions: 0,
    inputTokens: 0,
    outputTokens: 0,
    totalTokens: 0,
    ...(handlerFault !== undefined && { handler: cleanText(handlerFault, NOTE_LENGTH) }),
  });
  const endpoint = await endpointOf(location.tenant, skill.model, profile);
  const system = systemPrompt(run, shapes);
  const earlierFault = earlier.findLast(({ fault }) => fault)?.fault;
  const messages = [
    await openingMessage(run),
    ...(earlierFault ? [faultMessage(earlierFault)] : []),
  ];

  const { modelRequests } = location.linked.limits;
  let answers = 0;
  let isQuestion = true;
  while (record.requests < modelRequests) {
    const maxTokens = allowance(
      run.role,
      [...earlier, record],
      isQuestion,
      profile.maxOutputTokens,
    );
    const request = { ...shapes, system, messages, maxTokens, signal };
    const reply = await complete(endpoint, request);
    const servedBy = cleanText(reply.servedBy, NOTE_LENGTH);
    run.model = record = { ...withReply(record, request, reply, isQuestion), servedBy };
    requireWhole(skill.model, reply);
    messages.push(...reply.said);

    if (reply.toolCalls.length > 0) {
      const content = await runTools(run, reply.toolCalls);
      messages.push({ role: "tool", content });
      isQuestion = content.every(({ output }) => output.type === "error-text");
      continue;
    }
    const checked = readAnswer(run, answer, reply.text);
    if ("result" in checked) return checked.result;
    const fault = cleanText(checked.fault, NOTE_LENGTH);
    run.model = record = { ...record, fault };
    if (++answers === ANSWERS_PER_ATTEMPT) throw invalidResult(fault);
    messages.push(faultMessage(fault));
    isQuestion = true;
  }
  const message = `the model gave no result in ${modelRequests} requests (${limitName("modelRequests")})`;
  throw new AttemptError("LIMIT_EXCEEDED", message, false);
}

function requireWhole(model: string, reply: ModelReply): void {
  if (reply.refused) {
    const why = reply.text || "its content filter stopped the answer";
    throw new AttemptError("MODEL_REFUSED", `model ${model} refused: ${why}`, false);
  }
  if (reply.truncated) {
    const message = `the answer of model ${model} was cut off at its limit of tokens`;
    throw new AttemptError("MODEL_TRUNCATED", message, true);
  }
}

function readAnswer(run: AttemptRun, answer: AnswerShape | undefined, text: string): CheckedResult {
  if (!answer) return checkResult(run, null);
  const read = answer.read(text);
  return "fault" in read ? read : checkResult(run, read.result);
}

/** One at a time and in order, since a later call may count on what an earlier one did. */
async function runTools(run: AttemptRun, calls: readonly ToolRequest[]): Promise<ToolResultPart[]> {
  const context = taskContext(run);
  const results: ToolResultPart[] = [];
  for (const { toolCallId, toolName, input } of calls) {
    const output = await callTool(run, toolName, input, context).then(
      (value) => ({ type: "text" as const, value: JSON.stringify(value) }),
      (thrown: unknown) => ({ type: "error-text" as const, value: mistakeOf(thrown) }),
    );
    results.push({ type: "tool-result", toolCallId, toolName, output });
  }
  return results;
}

/**
 * A model is told of its own mistakes. A tool that fails ends the attempt instead: the model would
 * otherwise guess at the answer that it was meant to look up.
 */
function mistakeOf(thrown: unknown): string {
  const { code, error } = failureOf(thrown);
  if (code === "LIMIT_EXCEEDED") throw new AttemptError("BUDGET_EXCEEDED", error, false);
  if (code === "FORBIDDEN" || code === "BAD_USER_INPUT") return `Refused: ${error}`;
  throw thrown;
}
