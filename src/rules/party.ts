import type { CaseType } from "../ir/definition.js";
import type { LinkedProgram } from "./linked-program.js";
import { Refusal } from "../values/refusal.js";
import type { Value } from "../values/value.js";

/** The party in the fact's own form, so `acme` equals the Code `ACME`. Null if it has none. */
export function partyAsFact(
  linked: LinkedProgram,
  caseType: CaseType,
  fact: string,
  party: string,
): Value {
  const declared = caseType.fields.find((field) => field.name === fact)?.type;
  if (!declared) return null;
  const type = declared.kind === "optional" ? declared.inner : declared;
  const given = type.kind === "Int" && /^-?\d+$/.test(party) ? Number(party) : party;
  try {
    const value = linked.decode(type, given, 0);
    return value === "" ? null : value;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
