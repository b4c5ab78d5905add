import { createApiClient } from "./api-client.js";
import { type OutputOptions, printResult } from "./terminal/output.js";

const REDIRECT = `mutation ($id: ID!, $key: [String!]!, $reason: String!) {
  dispatch: redirectMessage(id: $id, key: $key, reason: $reason) { id message kind reason }
}`;

interface Redirected {
  readonly message: string;
  readonly kind: string;
  readonly reason: string | null;
}

export async function run(id: string, key: string[], options: OutputOptions & { reason: string }) {
  const variables = JSON.stringify({ id, key, reason: options.reason });
  const { dispatch } = await createApiClient()<{ dispatch: Redirected }>(REDIRECT, variables);
  const outcome = [dispatch.kind, dispatch.reason].filter(Boolean).join(", ");
  printResult(options, dispatch, `${dispatch.message} went to ${key.join(" ")}: ${outcome}`);
}
