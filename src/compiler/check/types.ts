import type { ScalarKind, Type } from "../../values/type.js";

export const TEXT: Type = { kind: "Text" };
export const CODE: Type = { kind: "Code" };
export const INT: Type = { kind: "Int" };
export const DECIMAL: Type = { kind: "Decimal" };
export const BOOL: Type = { kind: "Bool" };
export const DATE: Type = { kind: "Date" };
export const INSTANT: Type = { kind: "Instant" };
export const DURATION: Type = { kind: "Duration" };
export const EVIDENCE: Type = { kind: "Evidence" };
export const NEVER: Type = { kind: "never" };
export const NULL: Type = { kind: "optional", inner: NEVER };

// These two are told apart by identity, and are a plain `never` and `Text` in the IR.

/** The type of what has an error. It fits everywhere, so that no second error follows. */
export const UNKNOWN: Type = { kind: "never" };
/** Text that was written in quotes, and so may still become a `Code`. */
export const TEXT_LITERAL: Type = { kind: "Text" };

export const SCALARS: ReadonlyMap<string, Type> = new Map(
  [TEXT, CODE, INT, DECIMAL, BOOL, DATE, INSTANT, DURATION, EVIDENCE].map((type) => [
    type.kind,
    type,
  ]),
);

export function optionalOf(inner: Type): Type {
  return inner.kind === "optional" || inner === UNKNOWN ? inner : { kind: "optional", inner };
}

export function listOf(item: Type): Type {
  return item === UNKNOWN ? item : { kind: "list", item };
}

export function structOf(fields: Readonly<Record<string, Type>>): Type {
  return { kind: "struct", fields: Object.entries(fields).map(([name, type]) => ({ name, type })) };
}

/** The type that a name gets: once it is named, a literal is ordinary text. */
export function widened(type: Type): Type {
  return type === TEXT_LITERAL ? TEXT : type;
}

export const NUMBERS: readonly ScalarKind[] = ["Int", "Decimal"];
export const SUMMABLE: readonly ScalarKind[] = [...NUMBERS, "Duration"];
export const ORDERED: readonly ScalarKind[] = [...SUMMABLE, "Instant", "Date", "Text", "Code"];

export function isOneOf(type: Type, kinds: readonly ScalarKind[]): type is { kind: ScalarKind } {
  return kinds.some((kind) => kind === type.kind);
}

interface Extent {
  readonly depth: number;
  readonly size: number;
}

const extents = new WeakMap<Type, Extent>();

/** Of a type when it is written out. Inferred types share parts, so this can be exponential. */
export function extentOf(type: Type): Extent {
  if (type.kind === "optional") return extentOf(type.inner);
  if (type.kind !== "list" && type.kind !== "struct") return { depth: 0, size: 1 };
  let extent = extents.get(type);
  if (!extent) {
    const parts = type.kind === "list" ? [type.item] : type.fields.map((field) => field.type);
    extent = parts.map(extentOf).reduce(
      (whole, part) => ({
        depth: Math.max(whole.depth, part.depth + 1),
        size: whole.size + part.size,
      }),
      { depth: 1, size: 1 },
    );
    extents.set(type, extent);
  }
  return extent;
}
