import { type LevelWithSilent, type Logger, pino } from "pino";

/** JSON lines on standard error, written at once so that a crash loses none. */
export function createLog(level: LevelWithSilent): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError, error: describeError },
    },
    pino.destination({ fd: 2, sync: true }),
  );
}

/** A database error also carries its statement's values, and often its client with the password. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { type, message, stack, code } = pino.stdSerializers.err(error);
  return { type, message, code, stack };
}
