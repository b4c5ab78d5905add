import { createHmac, timingSafeEqual } from "node:crypto";
import type { EvidenceStore, StoredEvidence } from "../../store/evidence.js";

/** A link lasts between one and two of these. Within one it stays the same, so browsers cache it. */
export const LINK_PERIOD_SECONDS = 15 * 60;

/** The path and query at which anyone can get this file for a while. */
export function signedPath(evidence: StoredEvidence, now: number): string {
  const expires = String((Math.floor(now / 1000 / LINK_PERIOD_SECONDS) + 2) * LINK_PERIOD_SECONDS);
  const signature = signatureOf(evidence, expires);
  const query = new URLSearchParams({ tenant: evidence.tenant, expires, signature });
  return `/evidence/${evidence.id}?${query.toString()}`;
}

/** The file that a link names, if the link is whole and has not expired. */
export async function followLink(
  store: EvidenceStore,
  id: string,
  { tenant, expires, signature }: Readonly<Record<string, unknown>>,
  now: number,
): Promise<StoredEvidence | undefined> {
  if (typeof tenant !== "string" || tenant.includes("\0")) return undefined;
  if (typeof expires !== "string" || typeof signature !== "string") return undefined;
  if (!(Number(expires) * 1000 > now)) return undefined;
  const [evidence] = await store.find(tenant, [id]);
  if (!evidence) return undefined;
  const expected = Buffer.from(signatureOf(evidence, expires));
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected)
    ? evidence
    : undefined;
}

function signatureOf(evidence: StoredEvidence, expires: string): string {
  return createHmac("sha256", evidence.linkKey).update(expires).digest("hex");
}
