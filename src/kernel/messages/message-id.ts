/*
 * Each party has message ids of its own. So a partner's message is stored under its party and its id
 * together, between marks that the tenant's own ids may not begin with.
 */

const MARK = "\u001f";
const COPY_SUFFIX = new RegExp(`${MARK}copy \\d+$`);

export interface SentId {
  /** As its sender gave it. */
  readonly id: string;
  /** Absent for the tenant's own. */
  readonly party?: string | undefined;
}

export function storedId({ id, party }: SentId): string {
  // As JSON, a party holds no mark.
  return party === undefined ? id : `${MARK}${JSON.stringify(party)}${MARK}${id}`;
}

export function isPartnersId(stored: string): boolean {
  return stored.startsWith(`${MARK}"`);
}

/** For a copy of a message in the same case, which is shown under the id of the original. */
export function copyId(stored: string, row: number): string {
  return `${stored.replace(COPY_SUFFIX, "")}${MARK}copy ${row}`;
}

export function sentId(given: string): SentId {
  const stored = given.replace(COPY_SUFFIX, "");
  const end = isPartnersId(stored) ? stored.indexOf(MARK, 1) : -1;
  if (end < 0) return { id: stored };
  return { id: stored.slice(end + 1), party: JSON.parse(stored.slice(1, end)) as string };
}

/** Matches, with PostgreSQL's `regexp_replace`, what `storedId` puts before a partner's id. */
export const PARTY_PREFIX = `^${MARK}"[^${MARK}]*${MARK}`;
