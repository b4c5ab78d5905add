import type { Name } from "../../../../grammar/syntax/span.js";
import type * as ir from "../../../ir/definition.js";
import { describeType } from "../../../values/describe-type.js";
import { fit } from "../fit.js";
import { type CatalogueEntry, fieldsOf, RECORD_KINDS } from "../catalogue.js";
import { Clauses, writtenDuration } from "../clauses.js";
import { expectType } from "../expressions/check-expression.js";
import { findFact } from "../expressions/paths.js";
import { bindSlots, type Checker, createScope, watchingForFaults } from "../scope.js";
import { UNKNOWN } from "../types.js";
import { uniqueByName } from "../unique.js";
import { checkKeyType, NOT_FOR_KEYS } from "./key-type.js";
import { checkTableHeading } from "./table.js";

const DEFAULT_KEEP_MS = 24 * 3_600_000;

export function checkEnum(
  { name, node, members }: CatalogueEntry<"enum">,
  { report }: Checker,
): ir.Enum {
  if (members.size === 0) report.error("empty-enum", node.name.span, `${name} has no members`);
  for (const [text, member] of members) {
    if (!["true", "false", "null"].includes(text)) continue;
    const message = `\`${text}\` is a literal, so it cannot be a member`;
    report.error("reserved-name", member.name.span, message, `write \`${text.toUpperCase()}\``);
  }
  return { kind: "enum", name, members: [...members.keys()] };
}

export function checkShape(
  entry: CatalogueEntry<(typeof RECORD_KINDS)[number]>,
  checker: Checker,
): ir.RecordType | ir.CaseType | ir.Message | ir.ReferenceTable {
  const { name, node, slots, unit } = entry;
  const scope = createScope(checker, { description: "an `ensure` rule" }, unit);
  bindSlots(slots, scope);
  const ensure = watchingForFaults(scope, () => new Clauses(node.clauses, scope).ensure(scope));
  const shape = { name, fields: fieldsOf(slots), ensure };
  switch (node.kind) {
    case "type":
      return { kind: "type", ...shape };
    case "case":
      return { kind: "case", ...shape, key: checkKey({ ...entry, node }, checker) };
    case "table":
      return { kind: "table", ...shape, ...checkTableHeading({ ...entry, node }, checker) };
    case "message":
      checkCarriesKey({ ...entry, node }, checker);
      return {
        kind: "message",
        ...shape,
        caseType: node.caseType.text,
        ...(node.by && { by: node.by.text }),
        ...(node.every && { every: true }),
        keepMs: writtenDuration(node.keep, "keep", 0, checker) ?? DEFAULT_KEEP_MS,
        broadcast: node.broadcast,
      };
  }
}

function checkKey(entry: CatalogueEntry<"case">, checker: Checker): string[] {
  const { report } = checker;
  const names = entry.node.key.map((name: Name) => ({ name }));
  const key = uniqueByName(names, "a key field", report);
  let isKnown = true;
  for (const { name } of key.values()) {
    const slot = findFact(name, entry, checker);
    isKnown &&= slot !== undefined;
    if (slot) checkKeyType(slot, report);
  }
  for (const [name, { node, field, fallback }] of isKnown ? entry.slots : []) {
    if (key.has(name) || fallback || field.type.kind === "optional" || field.type === UNKNOWN) {
      continue;
    }
    report.error(
      "fact-needs-default",
      node.name.span,
      `\`${name}\` has no value when a case of ${entry.name} is new`,
      `give it a default, or make it optional: \`${describeType(field.type)}?\``,
    );
  }
  return [...key.keys()];
}

function checkCarriesKey({ name, node, slots }: CatalogueEntry<"message">, checker: Checker): void {
  const { catalogue, report } = checker;
  const owner = catalogue.find(node.caseType, "case");
  if (node.by || node.every) return;
  for (const { text } of owner?.node.key ?? []) {
    const wanted = owner?.slots.get(text)?.field.type;
    if (!wanted || wanted === UNKNOWN || NOT_FOR_KEYS.has(wanted.kind)) continue;
    const slot = slots.get(text);
    if (slot) report.refer(slot.node.name.span, owner!.slots.get(text)!.node.name.span, wanted);
    const declaration = `\`${text}: ${describeType(wanted)}\``;
    if (!slot) {
      const message = `${name} lacks \`${text}\`, a key field of ${node.caseType.text}`;
      report.error("missing-key", node.name.span, message, `add ${declaration}`);
    } else if (slot.field.type !== UNKNOWN) {
      const { type } = slot.field;
      if (type.kind === wanted.kind && fit(type, wanted, checker)) continue;
      const message = `\`${text}\` must have the type that it has in ${node.caseType.text}'s key`;
      report.error("invalid-key", slot.node.type.span, message, `write ${declaration}`);
    }
  }
}

export function checkFunction(
  entry: CatalogueEntry<"function">,
  checker: Checker,
): ir.PureFunction {
  const { name, node, slots, result = UNKNOWN, unit } = entry;
  const scope = createScope(checker, { description: "a function" }, unit);
  bindSlots(slots, scope);
  const body = watchingForFaults(scope, () => expectType(node.body, result, scope));
  return { kind: "function", name, parameters: fieldsOf(slots), result, body };
}
