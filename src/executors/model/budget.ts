import type { Role } from "../../ir/definition.js";
import type { Execution } from "../../kernel/rows.js";
import { AttemptError } from "../failure.js";
import type { ModelReply, ModelRequest } from "./client.js";

/** An execution's `model`. */
export type ModelRecord = {
  readonly profile: string;
  readonly model: string;
  readonly promptVersion: string;
  /** The model's name as the server gave it. */
  readonly servedBy?: string;
  /** Requests that were answered, and those of them that followed no accepted tool call. */
  readonly requests: number;
  readonly questions: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly totalTokens: number;
  /** The server gave no usage, so tokens were estimated. */
  readonly estimated?: true;
  /** Why a hybrid skill's handler gave no result. */
  readonly handler?: string;
  /** What was wrong with the last answer. */
  readonly fault?: string;
};

/** Servers refuse a limit above what their model can give, which is seldom less than this. */
const SAFE_OUTPUT_TOKENS = 8192;
const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_FILE = 1000;

/** What the task's earlier attempts recorded, oldest first. */
export function earlierRecords(executions: readonly Execution[] = []): ModelRecord[] {
  return executions.flatMap(({ model }) => (model ? [model as ModelRecord] : []));
}

/**
 * Throws if the task may make no further request, and otherwise gives the most tokens that the next
 * answer may take. The kernel counts tool calls; the request that hands back their outputs is no
 * new question.
 */
export function allowance(
  role: Role,
  records: readonly ModelRecord[],
  isQuestion: boolean,
  maxOutputTokens: number | undefined,
): number | undefined {
  const { calls, tokens } = role.budget;
  const questions = records.reduce((sum, record) => sum + record.questions, 0);
  const spent = records.reduce((sum, record) => sum + record.totalTokens, 0);
  const fault = records.findLast((record) => record.fault)?.fault;
  const exceeded = (budget: string) =>
    new AttemptError(
      "BUDGET_EXCEEDED",
      `the task has used up the budget of role ${role.name}: ${budget}` +
        (fault ? `; the last answer was not valid: ${fault}` : ""),
      false,
    );
  if (isQuestion && calls !== undefined && questions >= calls) throw exceeded(`${calls} calls`);
  if (tokens === undefined) return maxOutputTokens;
  if (spent >= tokens) throw exceeded(`${tokens} tokens, and ${spent} are spent`);
  return Math.min(tokens - spent, maxOutputTokens ?? SAFE_OUTPUT_TOKENS);
}

export function withReply(
  record: ModelRecord,
  request: ModelRequest,
  reply: ModelReply,
  isQuestion: boolean,
): ModelRecord {
  const { input, output } = reply.tokens ?? {
    input: estimate([request.system, request.schema, request.tools, request.messages]),
    output: estimate(reply.said),
  };
  return {
    ...record,
    requests: record.requests + 1,
    questions: record.questions + Number(isQuestion),
    inputTokens: record.inputTokens + input,
    outputTokens: record.outputTokens + output,
    totalTokens: record.totalTokens + input + output,
    ...(!reply.tokens && { estimated: true }),
  };
}

/** A server that reports no usage must not make a budget endless. */
function estimate(content: unknown): number {
  if (typeof content === "string") return Math.ceil(content.length / CHARACTERS_PER_TOKEN);
  if (content instanceof Uint8Array) return TOKENS_PER_FILE;
  if (typeof content !== "object" || content === null) return 0;
  return Object.values(content).reduce((sum: number, part) => sum + estimate(part), 0);
}
