import type { Field, Type } from "./type.js";

/** What the names within a type stand for. */
export interface Declarations {
  fields(record: string): readonly Field[];
  members(enumeration: string): readonly string[];
  /** Those that a later release has added. They are valid, and equal none of `members`. */
  addedMembers?(enumeration: string): readonly string[];
}

/** The members that a value may be just now. */
export function validMembers(enumeration: string, declarations: Declarations): readonly string[] {
  return declarations.members(enumeration).concat(declarations.addedMembers?.(enumeration) ?? []);
}

export type ShapedType = Extract<Type, { kind: "record" | "struct" }>;

export function isShaped(type: Type): type is ShapedType {
  return type.kind === "record" || type.kind === "struct";
}

export function fieldsOf(type: ShapedType, declarations: Declarations): readonly Field[] {
  return type.kind === "record" ? declarations.fields(type.name) : type.fields;
}

export function withoutNull(type: Type): Type {
  return type.kind === "optional" ? withoutNull(type.inner) : type;
}

export function isRequired(field: Field): boolean {
  return field.default === undefined && field.type.kind !== "optional";
}

/** Whether the type, or any type within it, passes the test. */
export function containsType(
  type: Type,
  declarations: Declarations,
  test: (type: Type) => boolean,
): boolean {
  const seen = new Set<string>();
  const visit = (part: Type): boolean => {
    if (test(part)) return true;
    if (part.kind === "list") return visit(part.item);
    if (part.kind === "optional") return visit(part.inner);
    if (!isShaped(part)) return false;
    if (part.kind === "record") {
      if (seen.has(part.name)) return false;
      seen.add(part.name);
    }
    return fieldsOf(part, declarations).some((field) => visit(field.type));
  };
  return visit(type);
}
