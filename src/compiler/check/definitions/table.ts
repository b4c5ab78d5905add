import { posix } from "node:path";
import type * as syntax from "../../../../grammar/syntax/definition.js";
import type { Name } from "../../../../grammar/syntax/span.js";
import type { ReferenceTable, TableRange } from "../../../ir/definition.js";
import { containsType, withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { SampleFile } from "../../compilation.js";
import { type CatalogueEntry, fieldsOf, type Slot } from "../catalogue.js";
import { slotChoices } from "../choices.js";
import { plainText } from "../expressions/literals.js";
import type { Checker } from "../scope.js";
import { isOneOf, UNKNOWN } from "../types.js";
import { uniqueByName } from "../unique.js";
import { checkKeyType } from "./key-type.js";

/** How the rows of a table are found. */
export function checkTableHeading(
  entry: CatalogueEntry<"table">,
  checker: Checker,
): Pick<ReferenceTable, "key" | "ranges"> {
  const { name, node } = entry;
  const { report } = checker;
  if (node.key.length + node.ranges.length === 0) {
    const hint = "add `key` and the fields that tell its rows apart, or a `range`";
    report.error("missing-key", node.name.span, `nothing finds a row of ${name}`, hint);
  }
  const named = node.key.map((field) => ({ name: field }));
  const key = uniqueByName(named, "a key field", report);
  for (const field of key.values()) {
    const slot = findColumn(field.name, entry, checker);
    if (slot) checkKeyType(slot, report);
  }
  refuseEvidence(entry, checker);
  const ranges = node.ranges.map((range) => checkRange(range, entry, checker));
  return { key: [...key.keys()], ranges };
}

function checkRange(
  range: syntax.TableRange,
  entry: CatalogueEntry<"table">,
  checker: Checker,
): TableRange {
  const { report } = checker;
  const [first, last] = [range.from, range.to].map(({ field }) => {
    const type = withoutNull(findColumn(field, entry, checker)?.field.type ?? UNKNOWN);
    if (type === UNKNOWN || isOneOf(type, ["Date", "Instant", "Int", "Decimal"])) return type;
    const message = `\`${field.text}\` is ${describeType(type)}, which cannot end a range`;
    report.error(
      "invalid-range",
      field.span,
      message,
      "a range is over dates, instants or numbers",
    );
    return UNKNOWN;
  });
  if (first !== UNKNOWN && last !== UNKNOWN && first!.kind !== last!.kind) {
    const message = `this range begins with ${first!.kind} and ends with ${last!.kind}`;
    report.error("invalid-range", range.span, message, "give both of its fields one type");
  }
  return loweredRange(range);
}

export function loweredRange({ from, to }: syntax.TableRange): TableRange {
  return {
    from: { field: from.field.text, included: from.included },
    to: { field: to.field.text, included: to.included },
  };
}

function findColumn(
  field: Name,
  { name, slots }: CatalogueEntry,
  { report }: Checker,
): Slot | undefined {
  const slot = slots.get(field.text);
  report.probeAt(field)?.offer(slotChoices(slots));
  if (slot) report.refer(field.span, slot.node.name.span, slot.field.type);
  else {
    const hint = report.didYouMean(field.text, () => slots.keys());
    report.error("unknown-field", field.span, `${name} has no field \`${field.text}\``, hint);
  }
  return slot;
}

/** A file is kept only while a case cites it. */
function refuseEvidence({ slots }: CatalogueEntry, { catalogue, report }: Checker): void {
  const declarations = {
    fields: (record: string) => fieldsOf(catalogue.get(record)!.slots),
    members: () => [],
  };
  for (const { node, field } of slots.values()) {
    if (!containsType(field.type, declarations, ({ kind }) => kind === "Evidence")) continue;
    const hint = "a file belongs to a case, so put its address in a Text";
    report.error("invalid-column", node.type.span, "a table cannot hold Evidence", hint);
  }
}

export function isSampleName(path: string): boolean {
  return /\.(?:csv|tsv|xlsx)$/i.test(path);
}

/** Whoever may edit the text must not be able to have other files of the machine read. */
export function checkSamples({ catalogue, report }: Checker): SampleFile[] {
  return catalogue.all("table").flatMap(({ name, node: { sample } }) => {
    if (!sample) return [];
    const { span } = sample;
    const written = plainText(sample) ?? "";
    const path = posix.join(posix.dirname(span.path), written);
    const leavesPack = /^\/|[\\:\0]/.test(written) || /(?:^|\/)\./.test(path);
    if (isSampleName(path) && !leavesPack) return [{ table: name, path, span }];
    const message = "`sample` takes the name of a CSV or XLSX file in the pack's folder";
    report.error("invalid-sample", span, message, 'write it like "rates.csv" or "data/rates.xlsx"');
    return [];
  });
}
