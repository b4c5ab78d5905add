import type { CaseType, Message } from "../../ir/definition.js";
import type { Field, Type } from "../../values/type.js";

/** Decoders are built once for each type object, so each definition must give the same one. */
const known = new WeakMap<object, Type>();

function remember(definition: object, make: () => Type): Type {
  let type = known.get(definition);
  if (!type) known.set(definition, (type = make()));
  return type;
}

export function factsType(caseType: CaseType): Type {
  return remember(caseType, () => ({ kind: "record", name: caseType.name }));
}

export function payloadType(message: Message): Type {
  return remember(message, () => ({ kind: "record", name: message.name }));
}

export function inputType(definition: { readonly parameters: readonly Field[] }): Type {
  return remember(definition, () => ({ kind: "struct", fields: definition.parameters }));
}
