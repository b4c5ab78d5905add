import type { CaseAddress } from "../kernel/rows.js";

/** A case of a tenant. */
export interface CaseRef {
  readonly tenant: string;
  readonly address: CaseAddress;
  /** The key of the case in this process's maps. */
  readonly name: string;
}

export function caseRefOf(tenant: string, address: CaseAddress): CaseRef {
  return { tenant, address, name: `${tenant} ${address.type}${JSON.stringify(address.key)}` };
}
