import { limitName } from "../../../values/limits.js";
import { type CatalogueEntry, fieldsOf, RECORD_KINDS } from "../catalogue.js";
import { dependencyOrder, describeCycle } from "../dependency-order.js";
import type { Checker } from "../scope.js";
import { UNKNOWN } from "../types.js";

const MOST_FIELDS = 100_000;

/**
 * Whether every record type has a value, which a proof needs for its examples. A record may hold its
 * own type in a list or an optional field, but what it always holds must come to an end.
 */
export function checkNesting({ catalogue, limits, report }: Checker): boolean {
  const errors = report.errorCount;
  const records = catalogue.all(...RECORD_KINDS);
  const partsOf = (entry: CatalogueEntry) =>
    fieldsOf(entry.slots).flatMap(({ type }) =>
      type.kind === "record" ? (catalogue.get(type.name) ?? []) : [],
    );
  const onCycle = (from: CatalogueEntry, to: CatalogueEntry, around: () => CatalogueEntry[]) => {
    const cycle = describeCycle(around().map(({ name }) => name));
    const message = `${to.name} always contains itself, so it has no value: ${cycle}`;
    const hint = "make one of the fields optional, or a list";
    report.error("recursion", from.node.name.span, message, hint);
  };

  const smallest = new Map<CatalogueEntry, { depth: number; fields: number }>();
  for (const entry of dependencyOrder<CatalogueEntry>(
    records,
    (one) => new Set(partsOf(one)),
    onCycle,
  )) {
    const parts = partsOf(entry).flatMap((part) => smallest.get(part) ?? []);
    const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, part.depth), 0);
    const fields = parts.reduce((total, part) => total + part.fields, entry.slots.size);
    smallest.set(entry, { depth, fields });
    if (depth <= limits.valueDepth && fields <= MOST_FIELDS) continue;
    const most =
      fields > MOST_FIELDS
        ? `${MOST_FIELDS} fields in all`
        : `${limits.valueDepth} levels (${limitName("valueDepth")})`;
    const message = `every value of ${entry.name} would have more than ${most}`;
    report.error("type-too-large", entry.node.name.span, message);
    break;
  }
  const fields = records.flatMap(({ slots }) => fieldsOf(slots));
  return report.errorCount === errors && fields.every(({ type }) => type !== UNKNOWN);
}
