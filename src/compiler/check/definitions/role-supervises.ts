import type { Role } from "../../../ir/definition.js";
import { supervisedBy } from "../../../ir/supervision.js";
import type { Checker } from "../scope.js";
import { roleClauses } from "./role.js";

/** Supervision has no cycle, and takes no partner outside their scope. */
export function checkSupervision(roles: ReadonlyMap<string, Role>, checker: Checker): void {
  const { catalogue, report } = checker;
  for (const entry of catalogue.all("role")) {
    const role = roles.get(entry.name)!;
    const clauses = roleClauses(entry, checker).all("supervises");
    for (const { text, span } of clauses.flatMap(({ names }) => names)) {
      const other = roles.get(text);
      if (!other) continue;
      const reached = supervisedBy([other], (name) => roles.get(name));
      const outside = [other, ...reached].find((it) => !keepsScope(role, it));
      if (other === role || reached.includes(role)) {
        const through = other === role ? "" : `, through ${text}`;
        report.error("invalid-supervises", span, `${role.name} supervises itself${through}`);
      } else if (outside) {
        const { caseType, fact } = role.scopes[0]!;
        const message = `${role.name} has a \`scope\` that ${outside.name} lacks, so its members would see other parties' cases`;
        const hint = `give ${outside.name} \`scope ${caseType}.${fact}\`, or supervise it from a role with no scope`;
        report.error("invalid-supervises", span, message, hint);
      }
    }
  }
}

function keepsScope({ scopes }: Role, other: Role): boolean {
  const agreements = scopes.flatMap(({ caseType, fact }) =>
    other.scopes.filter((it) => it.caseType === caseType).map((it) => it.fact === fact),
  );
  return scopes.length === 0 || (agreements.length > 0 && agreements.every(Boolean));
}
