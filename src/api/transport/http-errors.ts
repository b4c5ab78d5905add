import type { FastifyError, FastifyInstance, FastifyReply } from "fastify";
import { Refusal } from "../../values/refusal.js";
import type { Services } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";
import { bodyLimitOf } from "./body-limits.js";
import { showError, type ShownError } from "./errors.js";

const STATUSES: Record<ShownError["extensions"]["code"], number> = {
  BAD_USER_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  CURSOR_EXPIRED: 410,
  LIMIT_EXCEEDED: 413,
  INTERNAL_SERVER_ERROR: 500,
  UNAVAILABLE: 503,
};

/** Every route's errors get a status and the body of a GraphQL response. */
export function answerErrors(app: FastifyInstance, { limits, log }: Services): void {
  const answer = (reply: FastifyReply, error: unknown, given?: number): FastifyReply => {
    const shown = showError(error, log);
    const status = given ?? STATUSES[shown.extensions.code];
    if (status === 401) reply.header("www-authenticate", "Bearer");
    if (status === 429 || status === 503) reply.header("retry-after", "1");
    return reply
      .code(status)
      .type("application/json")
      .send({ errors: [shown] });
  };

  app.setNotFoundHandler((_request, reply) =>
    answer(reply, new Refusal("NOT_FOUND", "nothing is served at this path")),
  );
  app.setErrorHandler<FastifyError>((error, request, reply) => {
    if (error.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
      // Closing the connection on a client that is still sending would lose it the answer.
      reply.removeHeader("connection");
      return answer(reply, limitExceeded(limits, bodyLimitOf(request), "bytes in a request"));
    }
    if (error.statusCode !== undefined && error.statusCode < 500) {
      return answer(reply, new Refusal("BAD_USER_INPUT", error.message), error.statusCode);
    }
    // A route may have chosen the status before it threw.
    return answer(reply, error, reply.statusCode >= 400 ? reply.statusCode : undefined);
  });
}
