import type { CaseAddress } from "../kernel/rows.js";

interface Located {
  readonly tenant: string;
  readonly address: CaseAddress;
}

const caseByError = new WeakMap<object, Located>();

/** Remembers which case an error came from, so that the log can name it wherever it is caught. */
export function noteCaseOfError(error: Error, caseRef: Located): Error {
  caseByError.set(error, caseRef);
  return error;
}

export function caseOfError(error: unknown) {
  const caseRef = error instanceof Error ? caseByError.get(error) : undefined;
  return caseRef && caseFields(caseRef);
}

/** How every line of the log names a case. */
export function caseFields({ tenant, address }: Located) {
  return { tenant, caseType: address.type, caseKey: address.key };
}
