import {
  createSourceEventStream,
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLSchema,
} from "graphql";
import type { Context } from "../context.js";
import { mapAhead } from "./map-ahead.js";

/** Items that are answered side by side share their reads. One by one, each would wait for its own. */
const ANSWERS_AHEAD = 64;

/**
 * graphql's `subscribe`, for a stream that may outlive its schema: each item is answered by the
 * one that `currentSchema` then gives. If that throws, the stream fails with its error.
 */
export async function subscribe(
  args: ExecutionArgs,
  currentSchema: () => Promise<GraphQLSchema>,
): Promise<AsyncIterator<ExecutionResult> | ExecutionResult> {
  const stream = await createSourceEventStream(args);
  if (!(Symbol.asyncIterator in stream)) return stream;
  return mapAhead(stream[Symbol.asyncIterator](), ANSWERS_AHEAD, async (rootValue) => {
    // Each item is an answer of its own.
    const contextValue: Context = { ...(args.contextValue as Context), items: 0 };
    return execute({ ...args, schema: await currentSchema(), contextValue, rootValue });
  });
}
