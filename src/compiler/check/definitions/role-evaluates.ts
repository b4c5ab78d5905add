import type { Role } from "../../../ir/definition.js";
import type { CatalogueEntry } from "../catalogue.js";
import type { Clauses } from "../clauses.js";
import type { Checker } from "../scope.js";
import { describeTableRead } from "../table-reads.js";

/** What a role's members may evaluate shows them the tables that it reads, a row at a time. */
export function checkEvaluates(
  { name: role, node }: CatalogueEntry<"role">,
  clauses: Clauses,
  tables: Role["tables"],
  { catalogue, report }: Checker,
): Role["evaluates"] {
  if (!clauses.has("evaluates")) return undefined;
  const evaluated = new Set<string>();
  for (const name of clauses.all("evaluates").flatMap(({ names }) => names)) {
    const entry = catalogue.find(name, "decision", "function");
    if (!entry) continue;
    evaluated.add(entry.name);
    for (const [table, { isByCalendar }] of entry.unit.tables) {
      if (isByCalendar || tables?.includes(table)) continue;
      const read = describeTableRead(table, { span: name.span, through: entry.name });
      const clause = `tables ${table}`;
      const hint = `add \`${clause}\` to role ${role}`;
      report.error("role-cannot-look-up", name.span, `${role} may not read ${read}`, hint);
      report.fix({ kind: "grant", definition: node.name.span, clause });
    }
  }
  return [...evaluated];
}
