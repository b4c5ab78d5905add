import { Declared } from "./declared.js";
import type { Definition } from "./ir.js";
import { respellLiterals } from "./literals.js";
import type { Tenant } from "./tenant.js";

export interface Releases {
  /** Everything that any release has declared, as the last to have it did. */
  readonly all: Declared;
  /** The facts that have told a partner's cases. */
  readonly scopeFacts: readonly string[];
  of(number: number | null | undefined): Declared;
}

/** Respells the stored programs, and gives the types that they declare. */
export async function respellReleases(tenant: Tenant): Promise<Releases> {
  const all = new Declared();
  const byNumber = new Map<number, Declared>();
  const scopeFacts = new Set<string>();
  const releases = tenant.scan<{ number: number; program: { definitions: Definition[] } }>(
    "select number, program from waybill.releases where tenant = $1 order by number",
  );
  for await (const { number, program } of releases) {
    const before = JSON.stringify(program);
    const declared = new Declared();
    byNumber.set(number, declared);
    for (const definition of program.definitions) {
      declared.add(definition);
      all.add(definition);
      for (const { fact } of definition.scopes ?? []) scopeFacts.add(fact);
    }
    for (const definition of program.definitions) respellLiterals(definition, declared);
    const after = JSON.stringify(program);
    if (after === before) continue;
    const update = "update waybill.releases set program = $3 where tenant = $1 and number = $2";
    await tenant.query(update, number, after);
  }
  return { all, scopeFacts: [...scopeFacts], of: (number) => byNumber.get(number ?? 0) ?? all };
}
