import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { GraphQLSchema } from "graphql";
import type { WebSocket } from "ws";
import type { Access } from "../access/access.js";
import type { Identify } from "../access/credentials.js";
import type { AnswerMemory } from "../answers/answer-memory.js";
import type { UnsentAnswers } from "../answers/unsent-answers.js";
import type { Context, Services } from "../context.js";
import type { Pacer } from "./pacer.js";
import type { Quotas } from "./quotas.js";

/** A path that speaks GraphQL, over HTTP and WebSocket. */
export interface Endpoint {
  readonly path: string;
  /** Asked for each operation. What is kept for a schema lasts as long as the schema object. */
  schemaFor(access: Access): GraphQLSchema | Promise<GraphQLSchema>;
}

/** What the two transports share, so that a caller is treated alike on both. */
export interface Gateway {
  readonly services: Services;
  readonly endpoints: readonly Endpoint[];
  readonly identify: Identify;
  readonly quotas: Quotas;
  readonly pacer: Pacer;
  readonly answerMemory: AnswerMemory;
  readonly unsentAnswers: UnsentAnswers;
  /** Aborts when the server begins to stop. */
  readonly closing: AbortSignal;
}

/** A context's `whileConnected`, for a response or a socket. */
export function whileOpen(
  connection: ServerResponse | WebSocket,
  { closing }: Gateway,
): Context["whileConnected"] {
  return async (wait) => {
    const ending = new AbortController();
    const end = () => ending.abort();
    // The caller may have left while the request waited for its turn.
    const hasLeft =
      "closed" in connection ? connection.closed : connection.readyState !== connection.OPEN;
    if (hasLeft || closing.aborted) end();
    connection.once("close", end);
    closing.addEventListener("abort", end);
    try {
      return await wait(ending.signal);
    } finally {
      connection.off("close", end);
      closing.removeEventListener("abort", end);
    }
  };
}

/** The address by which the caller reached this server, also through a proxy that ends TLS. */
export function originOf(headers: IncomingHttpHeaders): string {
  return `${headers["x-forwarded-proto"] === "https" ? "https" : "http"}://${headers.host ?? ""}`;
}
