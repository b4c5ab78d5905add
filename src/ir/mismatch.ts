import { isRequired } from "../values/declarations.js";
import type { Field, Type } from "../values/type.js";
import type { Value } from "../values/value.js";
import { findDefinition, findShape } from "./catalog.js";
import type { Program } from "./definition.js";
import { hashOf } from "./hash.js";
import { withKnownRows } from "./known-rows.js";
import type { Ensure } from "./node.js";
import { calledBy, namesIn } from "./references.js";

/** A type, with the program that gives its names their meaning. */
export interface Declared {
  readonly program: Program;
  readonly type: Type;
}

/** A way in which a value of one type may not survive being read as another. `path` skips over lists. */
export type TypeMismatch = { readonly path: readonly string[] } & (
  | { readonly cause: "type"; readonly written: Type; readonly read: Type }
  | { readonly cause: "null" }
  /** The reader requires a field that the writer lacks. */
  | { readonly cause: "absent" }
  /** The reader lacks the field. It can still read the rest, but not a value there other than `unset`. */
  | { readonly cause: "dropped"; readonly unset: Value }
  | { readonly cause: "member"; readonly member: string }
  /** The reader has a rule on these fields that the writer lacks. */
  | { readonly cause: "ensure"; readonly fields: readonly string[]; readonly rule: string }
);

const WIDER: Partial<Record<Type["kind"], Type["kind"]>> = { Code: "Text", Int: "Decimal" };

interface Walk {
  readonly writer: Program;
  readonly reader: Program;
  /** Pairs of named records: each is compared once, which also ends recursive types. */
  readonly compared: Set<string>;
}

/** A reader fills in missing optional and defaulted fields. The names of types do not matter. */
export function mismatches(written: Declared, read: Declared, path: string[] = []): TypeMismatch[] {
  const walk = { writer: written.program, reader: read.program, compared: new Set<string>() };
  return compare(walk, written.type, read.type, path);
}

export function isReadable(written: Declared, read: Declared): boolean {
  return mismatches(written, read).every((it) => it.cause === "dropped");
}

function compare(walk: Walk, written: Type, read: Type, path: string[]): TypeMismatch[] {
  if (written.kind === "never") return [];
  if (read.kind === "optional") {
    return compare(walk, written.kind === "optional" ? written.inner : written, read.inner, path);
  }
  if (written.kind === "optional") {
    return [{ path, cause: "null" }, ...compare(walk, written.inner, read, path)];
  }
  if (written.kind === "list" && read.kind === "list") {
    return compare(walk, written.item, read.item, path);
  }
  if (written.kind === "enum" && read.kind === "enum") {
    const known = new Set(findDefinition(walk.reader, "enum", read.name)?.members);
    return (findDefinition(walk.writer, "enum", written.name)?.members ?? [])
      .filter((member) => !known.has(member))
      .map((member) => ({ path, cause: "member", member }));
  }
  if (written.kind === "record" && read.kind === "record") {
    const pair = `${written.name} ${read.name}`;
    if (walk.compared.has(pair)) return [];
    walk.compared.add(pair);
  }
  const from = recordOf(walk.writer, written);
  const to = recordOf(walk.reader, read);
  if (from && to) {
    return [
      ...compareFields(walk, from, to, path),
      ...compareRules(walk, from, to, path),
      ...droppedFields(from, to, path),
    ];
  }
  if (written.kind === read.kind || WIDER[written.kind] === read.kind) return [];
  return [{ path, cause: "type", written, read }];
}

interface RecordShape {
  readonly fields: readonly Field[];
  readonly ensure: readonly Ensure[];
}

function recordOf(program: Program, type: Type): RecordShape | undefined {
  if (type.kind === "struct") return { fields: type.fields, ensure: [] };
  return type.kind === "record" ? findShape(program, type.name) : undefined;
}

function compareFields(walk: Walk, from: RecordShape, to: RecordShape, path: string[]) {
  const written = new Map(from.fields.map((field) => [field.name, field.type]));
  return to.fields.flatMap((field): TypeMismatch[] => {
    const type = written.get(field.name);
    if (!type) return isRequired(field) ? [{ path: [...path, field.name], cause: "absent" }] : [];
    const nullIsFilled = type.kind === "optional" && !isRequired(field);
    return compare(walk, nullIsFilled ? type.inner : type, field.type, [...path, field.name]);
  });
}

function droppedFields(from: RecordShape, to: RecordShape, path: string[]): TypeMismatch[] {
  const known = new Set(to.fields.map((field) => field.name));
  return from.fields.filter((field) => !known.has(field.name)).map((field) => dropped(field, path));
}

export function dropped(field: Field, within: readonly string[]): TypeMismatch {
  return { path: [...within, field.name], cause: "dropped", unset: field.default ?? null };
}

function compareRules(walk: Walk, from: RecordShape, to: RecordShape, path: string[]) {
  const upheld = new Set(from.ensure.map((ensure) => meaningOf(walk.writer, ensure, walk.reader)));
  return to.ensure.flatMap((ensure): TypeMismatch[] => {
    if (upheld.has(meaningOf(walk.reader, ensure, walk.writer))) return [];
    const rule = meaningOf(walk.reader, ensure);
    const names = namesIn(ensure.condition);
    const fields = from.fields.map((field) => field.name).filter((name) => names.has(name));
    // A rule on new fields alone has nothing to say about what the writer writes.
    return fields.length === 0 ? [] : [{ path, cause: "ensure", fields, rule }];
  });
}

/**
 * Rewording a rule's message does not change it, and editing a function that it calls does. To
 * `other`, neither do the rows that a decision has for enum members that `other` lacks.
 */
export function meaningOf(program: Program, { condition }: Ensure, other = program): string {
  const called = calledBy(program, condition).map((it) =>
    it.kind === "decision" ? withKnownRows(it, other) : it,
  );
  return hashOf([condition, called]);
}
