import type { CaseAddress } from "../kernel/rows.js";

interface Located {
  readonly tenant: string;
  readonly address: CaseAddress;
}

const blamed = new WeakMap<object, Located>();

/** Notes the case that an error arose on, for the log, wherever the error is caught. */
export function blame(error: Error, place: Located): Error {
  blamed.set(error, place);
  return error;
}

export function caseBehind(error: unknown) {
  const place = error instanceof Error ? blamed.get(error) : undefined;
  return place && caseFields(place);
}

/** How every line of the log names a case. */
export function caseFields({ tenant, address }: Located) {
  return { tenant, caseType: address.type, caseKey: address.key };
}
