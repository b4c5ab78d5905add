import {
  createSourceEventStream,
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLSchema,
} from "graphql";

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
  const source = stream[Symbol.asyncIterator]();
  return {
    async next() {
      const item = await source.next();
      if (item.done) return item;
      const schema = await currentSchema();
      return { value: await execute({ ...args, schema, rootValue: item.value }) };
    },
    async return() {
      await source.return?.();
      return { done: true, value: undefined };
    },
  };
}
