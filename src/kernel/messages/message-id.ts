/*
 * Each party has message ids of its own. So a partner's message is stored under its party and its id
 * together, between marks that the tenant's own ids may not begin with. A message by index has its
 * form and a digest of its index and value before all that.
 */
import { ERASED } from "../../values/erased.js";
import { derive, sha256 } from "../state/digest.js";

const MARK = "\u001f";
const COPY_SUFFIX = new RegExp(`${MARK}copy \\d+$`);
/** It stands for the sender's id, and a digest of that follows. */
export const ERASED_ID = `${ERASED}${MARK}digest `;

/** Only one of a tenant's cases can hold an id that begins with this. A unique index sees to that. */
export const ONCE_PREFIX = `${MARK}=`;

/** As it was sent; as a case took it from that of its value; and as one of many cases got it. */
export const FORM_PREFIXES = {
  sent: `${ONCE_PREFIX}s`,
  taken: `${ONCE_PREFIX}t`,
  copy: `${MARK}*c`,
};

type Form = keyof typeof FORM_PREFIXES;

const FORM_LENGTH = 3;
const DIGEST_LENGTH = 32;

/** Matches, here and in PostgreSQL, what `scopedId` puts before an id. */
export const SCOPE_PREFIX = `^${MARK}[=*].{${1 + DIGEST_LENGTH}}`;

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

/** An id that is compared only with those of the same scope. */
export function scopedId(form: Form, scope: readonly string[], sent: SentId): string {
  return `${FORM_PREFIXES[form]}${derive("", ...scope)}${storedId(sent)}`;
}

export function inForm(scoped: string, form: Form): string {
  return FORM_PREFIXES[form] + scoped.slice(FORM_LENGTH);
}

/** Another case has accepted the message, and answered its sender. */
export function isForwardedId(stored: string): boolean {
  return isScoped(stored) && !stored.startsWith(FORM_PREFIXES.sent);
}

/** Such an id could be taken for one of those that are made here. */
export function isReservedId(id: string): boolean {
  return id.startsWith(MARK);
}

function isScoped(stored: string): boolean {
  return stored[0] === MARK && (stored[1] === "=" || stored[1] === "*");
}

function unscoped(stored: string): string {
  return isScoped(stored) ? stored.slice(FORM_LENGTH + DIGEST_LENGTH) : stored;
}

export function isPartnersId(stored: string): boolean {
  return unscoped(stored).startsWith(`${MARK}"`);
}

/** For a copy of a message in the same case, which is shown under the id of the original. */
export function copyId(stored: string, row: number): string {
  return `${stored.replace(COPY_SUFFIX, "")}${MARK}copy ${row}`;
}

export function sentId(given: string): SentId {
  const stored = unscoped(given).replace(COPY_SUFFIX, "");
  const end = isPartnersId(stored) ? stored.indexOf(MARK, 1) : -1;
  const id = stored.startsWith(ERASED_ID, end + 1) ? ERASED : stored.slice(end + 1);
  return end < 0 ? { id } : { id, party: JSON.parse(stored.slice(1, end)) as string };
}

/** Has none of the sender's id, and yet a repeat can be told by it. A load does the same in SQL. */
export function erasedId(stored: string): string {
  const prefix = new RegExp(ID_PREFIXES).exec(stored)![0];
  return prefix + ERASED_ID + sha256(stored.slice(prefix.length));
}

/** Matches, with PostgreSQL's `regexp_replace`, what `storedId` puts before a partner's id. */
export const PARTY_PREFIX = `^${MARK}"[^${MARK}]*${MARK}`;

/** Matches all that stands before the sender's id, which may be nothing. */
export const ID_PREFIXES = `^(?:${SCOPE_PREFIX.slice(1)})?(?:${PARTY_PREFIX.slice(1)})?`;
