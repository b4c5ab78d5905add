import pg from "pg";
import { type DestinationStream, type LevelWithSilent, type Logger, pino } from "pino";
import { caseOfError } from "../runtime/error-case.js";
import { Refusal } from "../values/refusal.js";

/** JSON lines on standard error, written at once so that a crash loses none. */
export function createLog(
  level: LevelWithSilent,
  destination: DestinationStream = pino.destination({ fd: 2, sync: true }),
): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: {
        level: (label) => ({ level: label }),
        log: (fields) => ({ ...caseOfError(fields["err"]), ...fields }),
      },
      serializers: { err: describeError },
    },
    destination,
  );
}

const DEEPEST_CAUSE = 4;

/** Only these fields: an error may also carry a row, a request or a client with its password. */
function describeError(error: unknown, depth = 0): unknown {
  if (typeof error === "string") return error;
  if (!(error instanceof Error)) return { type: typeof error };
  const { code } = error as { code?: unknown };
  const trace = error.stack?.replace(error.message, "").split("\n");
  return {
    type: error.constructor.name,
    message: mayQuoteValues(error) ? undefined : error.message,
    code: typeof code === "string" ? code : undefined,
    ...(error instanceof pg.DatabaseError && caseRefOf(error)),
    stack: trace?.filter((line) => line.startsWith("    at ")).join("\n"),
    cause: error.cause && depth < DEEPEST_CAUSE ? describeError(error.cause, depth + 1) : undefined,
  };
}

/**
 * PostgreSQL's classes for bad data and for what a function raises put values in their messages,
 * as `JSON.parse` and a refusal of input do.
 */
function mayQuoteValues(error: Error): boolean {
  if (error instanceof pg.DatabaseError) return /^(22|P0)/.test(error.code ?? "");
  if (error instanceof Refusal) return error.code !== "UNAVAILABLE";
  return error instanceof SyntaxError;
}

function caseRefOf({ table, column, constraint, routine }: pg.DatabaseError) {
  return { table, column, constraint, routine };
}
