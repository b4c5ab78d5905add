import { randomUUID } from "node:crypto";
import { GraphQLError, type GraphQLFormattedError } from "graphql";
import type { Logger } from "pino";
import { isTransient } from "../../store/failures.js";
import { limitName } from "../../values/limits.js";
import { Refusal, type RefusalCode } from "../../values/refusal.js";

export interface ShownError extends GraphQLFormattedError {
  readonly extensions: {
    readonly code: RefusalCode | "INTERNAL_SERVER_ERROR";
    readonly path?: readonly (string | number)[];
    readonly fields?: readonly string[];
    readonly reference?: string;
  };
}

/** The one way in which an error reaches a caller. What was not meant for them is only logged. */
export function showError(error: unknown, log: Logger): ShownError {
  const place =
    error instanceof GraphQLError ? { locations: error.locations, path: error.path } : {};
  const cause = withoutOverflow(causeOf(error));
  if (cause instanceof Refusal) {
    const { message, code, path, fields } = cause;
    return {
      message,
      ...place,
      extensions: { code, ...(path && { path }), ...(fields?.length && { fields }) },
    };
  }
  // With no path it arose before anything ran: from the query's text or its variables.
  if (error instanceof GraphQLError && cause instanceof GraphQLError && !error.path) {
    return { message: error.message, ...place, extensions: { code: "BAD_USER_INPUT" } };
  }
  if (isTransient(cause)) {
    log.warn({ err: cause }, "a request could not reach the database");
    const message = "the database is unavailable: try again";
    return { message, ...place, extensions: { code: "UNAVAILABLE" } };
  }
  const reference = randomUUID();
  log.error({ err: cause, reference }, "a request failed");
  const message = `internal error, logged under ${reference}`;
  return { message, ...place, extensions: { code: "INTERNAL_SERVER_ERROR", reference } };
}

/** TypeGraphQL recurses through an argument's lists before its type can judge how deep they go. */
function withoutOverflow(cause: unknown): unknown {
  if (!(cause instanceof RangeError && cause.message.includes("call stack"))) return cause;
  return new Refusal("LIMIT_EXCEEDED", `a value is nested too deep (${limitName("valueDepth")})`);
}

function causeOf(error: unknown): unknown {
  return error instanceof GraphQLError && error.originalError
    ? causeOf(error.originalError)
    : error;
}
