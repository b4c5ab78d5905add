import {
  createSourceEventStream,
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLSchema,
  locatedError,
} from "graphql";
import { AnswerBudget, answerTooLarge, isTooLargeToSend } from "../answers/answer-budget.js";
import type { AnswerMemory } from "../answers/answer-memory.js";
import type { StreamFlow } from "../answers/stream-flow.js";
import type { Context } from "../context.js";
import { mapAhead } from "./map-ahead.js";

/** Items that are answered side by side share their reads. One by one, each would wait for its own. */
const ANSWERS_AHEAD = 64;

export interface StreamSetting {
  readonly flow: StreamFlow;
  readonly memory: AnswerMemory;
  currentSchema(): Promise<GraphQLSchema>;
}

/**
 * graphql's `subscribe`, for a stream that may outlive its schema: each item is answered by the
 * one that `currentSchema` then gives. If that throws, the stream fails with its error.
 */
export async function subscribe(
  args: ExecutionArgs,
  setting: StreamSetting,
): Promise<AsyncIterator<ExecutionResult> | ExecutionResult> {
  const stream = await createSourceEventStream(args);
  if (!(Symbol.asyncIterator in stream)) return stream;
  const { flow, memory } = setting;
  const context = args.contextValue as Context;
  const source = stream[Symbol.asyncIterator]();

  const begun: AsyncIterator<{ rootValue: unknown; budget: AnswerBudget }> = {
    async next() {
      const item = await source.next();
      if (item.done) return item;
      await flow.reserve(0);
      if (!memory.mayAnswerAhead) await flow.awaitSent();
      memory.items++;
      const { access, limits } = context;
      const budget = new AnswerBudget(memory, access.principal, limits, flow.begin());
      return { value: { rootValue: item.value, budget } };
    },
  };
  const results = mapAhead(begun, ANSWERS_AHEAD, async ({ rootValue, budget }) => {
    // Each item is an answer of its own.
    const contextValue: Context = { ...context, items: 0, budget };
    try {
      const schema = await setting.currentSchema();
      return sendable(await execute({ ...args, schema, contextValue, rootValue }), context);
    } finally {
      budget.end();
      memory.items--;
    }
  });

  let last: ExecutionResult | undefined;
  return {
    /** graphql-ws asks for the next item once the last one has been written to the socket. */
    async next() {
      if (last) {
        flow.sent();
        // Its loop still refers to that item, for as long as the stream is quiet.
        last.data = null;
      }
      const result = await results.next();
      last = result.value as ExecutionResult | undefined;
      return result;
    },
    async return() {
      flow.close();
      await source.return?.();
      return { done: true, value: undefined };
    },
  };
}

export function sendable(result: ExecutionResult, { limits }: Context): ExecutionResult {
  if (!isTooLargeToSend(result.data, limits)) return result;
  return { data: null, errors: [locatedError(answerTooLarge(limits), undefined)] };
}
