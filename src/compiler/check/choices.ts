import type { Name } from "../../../grammar/syntax/span.js";
import type { Type } from "../../values/type.js";
import type { Choice } from "../probe.js";
import type { Slots } from "./catalogue.js";

/** Of anything that is declared under a name. */
export function declaredChoices(nodes: Iterable<{ readonly name: Name }>): Choice[] {
  return Array.from(nodes, ({ name }) => ({ name: name.text, declared: name.span }));
}

export function slotChoices(slots: Slots | undefined): Choice[] {
  return Array.from(slots?.values() ?? [], ({ node, field }) => ({
    name: field.name,
    declared: node.name.span,
    type: field.type,
  }));
}

export function plainChoices(names: Iterable<string>, kind: Choice["kind"], type?: Type): Choice[] {
  return Array.from(names, (name) => ({ name, kind, type }));
}
