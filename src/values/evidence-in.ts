import type { Declarations } from "./declarations.js";
import type { Type } from "./type.js";
import type { Value } from "./value.js";
import { visitParts } from "./visit-parts.js";

export function createEvidenceIn(
  declarations: Declarations,
): (type: Type, value: Value) => readonly string[] {
  const collect = (id: Value, ids: string[]) => {
    if (typeof id === "string") ids.push(id);
  };
  const walkerOf = visitParts(declarations, (type) =>
    type.kind === "Evidence" ? collect : undefined,
  );
  return (type, value) => {
    const ids: string[] = [];
    walkerOf(type)(value, ids);
    return ids.length > 1 ? [...new Set(ids)] : ids;
  };
}
