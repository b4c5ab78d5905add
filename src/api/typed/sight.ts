import type { Access } from "../access/access.js";

/** All that a typed schema takes from its caller. Those with equal sights share a schema. */
export interface Sight {
  readonly cases: readonly CaseSight[];
  readonly messages: readonly string[];
}

export interface CaseSight {
  readonly name: string;
  /** The facts that the caller reads on some case of the type. */
  readonly facts: readonly string[];
  /** Those that they read on every case that they see, whichever of their roles shows it. */
  readonly assured: readonly string[];
}

export function sightOf(access: Access): Sight {
  const linked = access.release?.linked;
  const cases = (linked?.all("case") ?? []).flatMap((caseType) => {
    const readings = access.readingsOf(caseType);
    if (readings.length === 0) return [];
    const names = caseType.fields.map(({ name }) => name);
    return {
      name: caseType.name,
      facts: names.filter((fact) => readings.some((reads) => reads.includes(fact))),
      assured: names.filter((fact) => readings.every((reads) => reads.includes(fact))),
    };
  });
  return { cases, messages: access.messages.map(({ name }) => name) };
}
