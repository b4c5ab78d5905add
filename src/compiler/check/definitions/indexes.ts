import type { Index as IndexNode } from "../../../../grammar/syntax/definition.js";
import type { Name } from "../../../../grammar/syntax/span.js";
import type { Definition, Index } from "../../../ir/definition.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Type } from "../../../values/type.js";
import type { CatalogueEntry } from "../catalogue.js";
import { declaredChoices } from "../choices.js";
import { checkExpression } from "../expressions/check-expression.js";
import { fit } from "../fit.js";
import { type Checker, createScope } from "../scope.js";
import { forbidTables } from "../table-reads.js";
import { UNKNOWN, widened } from "../types.js";
import { uniqueByName } from "../unique.js";
import { describeNow } from "../unit.js";

const NOT_SINGLE = new Set(["list", "record", "struct", "Evidence", "never"]);

/** Gives the case types their indexes. The functions that they may call have been settled. */
export function withIndexes(pure: readonly Definition[], checker: Checker): Definition[] {
  const { catalogue, report } = checker;
  const byCase = new Map<string, Index[]>();
  for (const entry of catalogue.all("case")) {
    const nodes = [...uniqueByName(entry.node.indexes, "an index", report).values()];
    byCase.set(
      entry.name,
      nodes.map((node) => checkIndex(node, entry, checker)),
    );
  }
  for (const { node } of catalogue.all("type", "message", "table")) {
    for (const { span } of node.indexes) {
      const hint = "declare it in the case, and find that with `message … for CASE by NAME`";
      report.error("misplaced-clause", span, "only a case can have an `index`", hint);
    }
  }
  for (const entry of catalogue.all("message")) checkAddress(entry, byCase, checker);
  return pure.map((definition) => {
    const indexes = definition.kind === "case" && byCase.get(definition.name);
    return indexes && indexes.length > 0 ? { ...definition, indexes } : definition;
  });
}

function checkIndex(
  { name, value }: IndexNode,
  entry: CatalogueEntry<"case">,
  checker: Checker,
): Index {
  const { report } = checker;
  const scope = createScope(checker, { description: "an index", facts: { entry } });
  const typed = checkExpression(value, scope);
  forbidTables(scope.unit, "an index", report);
  const { now } = scope.unit;
  if (now) {
    const message = `an index may not depend on ${describeNow(now)}`;
    report.error("invalid-index", now.span, message, "`set` a fact in a rule, and index that");
  }
  const whole = withoutNull(typed.type);
  let type = widened(whole.kind === "list" ? withoutNull(whole.item) : whole);
  if (type !== UNKNOWN && NOT_SINGLE.has(type.kind)) {
    const message = `an index cannot be ${describeType(typed.type)}`;
    const hint = "it is a single value or a list of them, as in `map(case.boxes, b => b.number)`";
    report.error("invalid-index", value.span, message, hint);
    type = UNKNOWN;
  }
  report.noteType(name, type);
  return { name: name.text, type, value: typed.ir };
}

function checkAddress(
  entry: CatalogueEntry<"message">,
  byCase: ReadonlyMap<string, readonly Index[]>,
  checker: Checker,
): void {
  const { catalogue, report } = checker;
  const { by, every, caseType } = entry.node;
  if (every && !by) {
    const hint = `write \`for every ${caseType.text} by NAME\`, with the name of an index`;
    report.error("invalid-index", every, "`every` needs `by`", hint);
  }
  const owner = catalogue.all("case").find(({ name }) => name === caseType.text);
  if (!by || !owner) return;
  const declared = owner.node.indexes.find(({ name }) => name.text === by.text);
  if (!declared) return reportUnknownIndex(by, owner, checker);
  const { type } = byCase.get(owner.name)!.find(({ name }) => name === by.text)!;
  report.refer(by.span, declared.name.span, type);
  const slot = entry.slots.get(by.text);
  if (slot) report.refer(slot.node.name.span, declared.name.span, type);
  if (type !== UNKNOWN) checkCarriesValue(entry, by, type, checker);
}

function reportUnknownIndex(by: Name, owner: CatalogueEntry<"case">, { report }: Checker): void {
  const { indexes } = owner.node;
  report.probeAt(by)?.offer(declaredChoices(indexes));
  const hint = owner.slots.has(by.text)
    ? `add \`index ${by.text} = case.${by.text}\` to ${owner.name}`
    : (report.didYouMean(by.text, () => indexes.map(({ name }) => name.text)) ??
      `add \`index ${by.text} = …\` to ${owner.name}`);
  report.error("unknown-index", by.span, `${owner.name} has no index \`${by.text}\``, hint);
}

function checkCarriesValue(
  { name, node, slots }: CatalogueEntry<"message">,
  by: Name,
  wanted: Type,
  checker: Checker,
): void {
  const { report } = checker;
  const slot = slots.get(by.text);
  const declaration = `\`${by.text}: ${describeType(wanted)}\``;
  if (!slot) {
    const message = `${name} lacks \`${by.text}\`, by which it finds its ${node.caseType.text}`;
    return report.error("missing-key", node.name.span, message, `add ${declaration}`);
  }
  const { type } = slot.field;
  if (type === UNKNOWN || (type.kind === wanted.kind && fit(type, wanted, checker))) return;
  const message = `\`${by.text}\` must have the type of the index's values`;
  report.error("invalid-key", slot.node.type.span, message, `write ${declaration}`);
}
