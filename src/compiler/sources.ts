import type { Definition, Member } from "../../grammar/syntax/definition.js";
import { isStep, walk } from "../../grammar/syntax/walk.js";
import type { DefinitionSource, PartSource } from "./compilation.js";

/** `text` is that of the definition's file. */
export function sourceOf(definition: Definition, text: string): DefinitionSource {
  const { kind, name, span, doc } = definition;
  return {
    kind,
    name: name.text,
    path: span.path,
    span,
    text: text.slice(span.start, span.end),
    doc,
    parts: partsOf(definition),
  };
}

function partsOf(definition: Definition): PartSource[] {
  const parts: PartSource[] = [];
  const add = (kind: PartSource["kind"], members: readonly Member[], prefix = "") => {
    for (const { name, doc } of members) {
      parts.push({ kind, name: prefix + name.text, span: name.span, doc });
    }
  };
  if ("members" in definition) add("member", definition.members);
  if ("fields" in definition) add("field", definition.fields);
  if ("parameters" in definition) add("parameter", definition.parameters);
  if ("rules" in definition) {
    for (const { name, ...rule } of definition.rules) if (name) add("rule", [{ ...rule, name }]);
  }
  if (definition.kind === "workflow") {
    add("outcome", definition.outcomes);
    for (const { name, fields } of definition.outcomes) add("field", fields, `${name.text}.`);
  }
  if (definition.kind === "workflow" || definition.kind === "flow") {
    walk(definition.body, (statement) => add("step", isStep(statement) ? [statement] : []));
  }
  return parts;
}
