import { SetupError } from "../../app/setup-error.js";

/** A request's variables, with an option's JSON as it was written, so that no long number is rounded. */
export function jsonOption(name: string, text: string | undefined, others: object): string {
  try {
    JSON.parse(text ?? "null");
  } catch (error) {
    throw new SetupError(
      `--${name} is not JSON, where names and texts need quotes: ${(error as Error).message}`,
    );
  }
  return `{"${name}":${text ?? "null"},${JSON.stringify(others).slice(1)}`;
}
