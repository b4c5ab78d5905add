import { inspect } from "node:util";
import { SetupError } from "../../app/setup-error.js";
import { Refusal } from "../../values/refusal.js";

/** What a user can put right is told in a sentence. Only a fault in Waybill shows its stack. */
export function describeFailure(error: unknown): string {
  const isSystemError = error instanceof Error && "syscall" in error;
  if (error instanceof SetupError || error instanceof Refusal || isSystemError) {
    return `error: ${error.message}`;
  }
  return error instanceof Error ? String(error.stack) : inspect(error);
}
