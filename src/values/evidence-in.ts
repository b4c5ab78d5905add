import type { Declarations } from "./declarations.js";
import type { Type } from "./type.js";
import type { Value } from "./value.js";
import { visitParts } from "./visit-parts.js";

export function createEvidenceIn(
  declarations: Declarations,
): (type: Type, value: Value) => readonly string[] {
  const collect = (id: Value, ids: Set<string>) => {
    if (typeof id === "string") ids.add(id);
  };
  const walkerOf = visitParts(declarations, (type) =>
    type.kind === "Evidence" ? collect : undefined,
  );
  return (type, value) => {
    const ids = new Set<string>();
    walkerOf(type)(value, ids);
    return [...ids];
  };
}
