import { createHash } from "node:crypto";
import { normalText } from "../../values/text.js";

/** A line that is ready to go out, or one that was refused before it could. */
export type PublishEntry = Sendable | { line: number; fault: string };

export interface Sendable {
  line: number;
  /** The whole `PublishInput`, as JSON. */
  json: string;
  hasDerivedId: boolean;
  result?: PublishResult;
}

export interface PublishResult {
  dispatch?: { kind: "ASSIGN" | "ATTACH" | "IGNORE"; at?: string } | null;
  duplicate?: boolean;
  /** It is a duplicate of this command's own first try, whose answer was lost. */
  cameInThisRun?: boolean;
  errorCode?: string | null;
  error?: string | null;
}

/**
 * Gives the JSON of the id of a line that has none, such as `"id":"…"`. Releases up to 0.2.0 made it
 * from the content as it was spelt, so where that differs, that id goes along as the former one.
 */
export type IdSource = (content: string, asSpelt?: string) => string;

/** The same batch gives the same ids, so it can be sent again; its equal lines get different ones. */
export function derivedIds(batch: string): IdSource {
  const occurrences = new Map<string, number>();
  function idOf(text: string): string {
    const digest = createHash("sha256").update(text).digest().toString("base64url", 0, 18);
    const occurrence = (occurrences.get(digest) ?? 0) + 1;
    occurrences.set(digest, occurrence);
    return `${digest}-${occurrence}`;
  }
  return (content, asSpelt = content) => {
    const [normal, former] = [normalText(`${batch}\0${content}`), `${batch}\0${asSpelt}`];
    const id = `"id":"${idOf(normal)}"`;
    return former === normal ? id : `${id},"formerId":"${idOf(former)}"`;
  };
}
