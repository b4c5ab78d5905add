import type { LinkedRelease } from "../../kernel/outcome.js";
import { payloadType } from "../../kernel/transition/definition-types.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { PublishInput } from "../../runtime/engine.js";
import { isEvidenceId } from "../../store/evidence.js";
import { Refusal } from "../../values/refusal.js";
import { quote } from "../../values/text.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { maySeeEvidence } from "../access/evidence.js";
import { batched } from "../batched.js";
import type { Viewpoint } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";

const maySee = batched(async (ids: readonly string[], { store }, access) => {
  const seen = await maySeeEvidence(store, access, ids.filter(isEvidenceId));
  return ids.map((id) => seen.has(id));
});

/** Those of the files that the caller may see. */
export async function seenAmong(context: Viewpoint, ids: readonly string[]): Promise<string[]> {
  const seen = await Promise.all(ids.map((id) => maySee(context, id)));
  return ids.filter((_, index) => seen[index]);
}

/** Refuses alike evidence that does not exist, is another tenant's, or is not the caller's to see. */
export async function requireCitable(
  context: Viewpoint,
  ids: readonly string[] | null | undefined,
): Promise<void> {
  if (!ids?.length) return;
  const seen = new Set(await seenAmong(context, ids));
  const unknown = ids.find((id) => !seen.has(id));
  if (unknown === undefined) return;
  throw new Refusal("BAD_USER_INPUT", `there is no evidence ${quote(unknown)}`);
}

/**
 * The evidence within a value that has not been decoded yet. Decoding leaves ids as they are, and
 * refuses whatever does not have the type's shape.
 */
export function citedIn(
  linked: LinkedProgram,
  type: Type | undefined,
  raw: unknown,
): readonly string[] {
  try {
    return type ? linked.evidenceIn(type, (raw ?? null) as Value) : [];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw limitExceeded(linked.limits, "valueDepth", "levels in a value");
  }
}

/** None for a message that the release lacks, which is refused when it is read. */
export function citedInMessage(
  release: LinkedRelease | null,
  { message, payload }: PublishInput,
): readonly string[] {
  const known = release?.linked.find("message", message);
  return release && known ? citedIn(release.linked, payloadType(known), payload) : [];
}
