import { createHash } from "node:crypto";

/** A line that is ready to go out, or one that was refused before it could. */
export type Entry = Sendable | { line: number; fault: string };

export interface Sendable {
  line: number;
  message: string;
  payload: unknown;
  /** The whole `PublishInput`, as JSON. */
  json: string;
  hasDerivedId: boolean;
}

/** Gives the id of a line that has none. */
export type IdSource = (content: string) => string;

/** The same batch gives the same ids, so it can be sent again; its equal lines get different ones. */
export function derivedIds(batch: string): IdSource {
  const occurrences = new Map<string, number>();
  return (content) => {
    const hash = createHash("sha256").update(`${batch}\0${content}`).digest();
    const digest = hash.toString("base64url", 0, 18);
    const occurrence = (occurrences.get(digest) ?? 0) + 1;
    occurrences.set(digest, occurrence);
    return `${digest}-${occurrence}`;
  };
}
