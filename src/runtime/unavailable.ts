import { isTransient } from "../store/failures.js";
import { Refusal } from "../values/refusal.js";

export function databaseAway(): Refusal {
  return new Refusal("UNAVAILABLE", "The database is not answering. It is safe to try again.");
}

export function stopping(): Refusal {
  return new Refusal("UNAVAILABLE", "This server is stopping. It is safe to try again.");
}

/** For `catch`: an error that means that the database is away becomes a refusal. */
export function refuseIfAway(error: unknown): never {
  throw isTransient(error) ? databaseAway() : error;
}

export function isUnavailable(error: unknown): boolean {
  return error instanceof Refusal && error.code === "UNAVAILABLE";
}
