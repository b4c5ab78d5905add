import { didYouMean } from "../values/suggest.js";
import { quote } from "../values/text.js";
import { matchName, plainName } from "./match-name.js";
import { type RecordSchema, resolve, type Schema } from "./schema.js";

/** Where a column's cells go: the names of fields, and the numbers of items. */
export interface Target {
  readonly path: readonly (string | number)[];
  readonly schema: Schema;
}

export interface SheetColumn {
  readonly heading: string;
  /** As a spreadsheet names it. */
  readonly letter: string;
  readonly target: Target | "skipped" | undefined;
}

/** A row, taken as the header. Whether it is one shows in `named` and `missing`. */
export interface Header {
  readonly columns: readonly SheetColumn[];
  /** How many of its cells name a field. */
  readonly named: number;
  /** The required fields that have no column. */
  readonly missing: readonly string[];
}

export function readHeader(
  cells: readonly string[],
  root: Schema,
  skipped: readonly string[],
): Header {
  const columns = cells.map((cell, index): SheetColumn => {
    const [heading, letter] = [cell.trim(), letterOf(index)];
    const isSkipped = skipped.some((name) => plainName(name) === plainName(heading || letter));
    return { heading, letter, target: isSkipped ? "skipped" : findTarget(heading, root) };
  });
  const fields = columns.flatMap(({ target }) => (isTarget(target) ? [target.path[0]] : []));
  const missing = (root.required ?? []).filter((name) => !fields.includes(name));
  return { columns, named: fields.length, missing };
}

export function isTarget(target: SheetColumn["target"]): target is Target {
  return typeof target === "object";
}

export function letterOf(index: number): string {
  const last = String.fromCharCode("A".charCodeAt(0) + (index % 26));
  return index < 26 ? last : letterOf(Math.floor(index / 26) - 1) + last;
}

/** `containers.1.sealNo` and `containers[1].sealNo` lead into a list. */
function findTarget(heading: string, root: Schema): Target | undefined {
  const parts = heading.split(/[.[\]]/).filter((part) => part.trim() !== "");
  return parts.length === 0 ? undefined : (follow(parts, root) ?? follow([heading], root));
}

function follow(parts: readonly string[], root: Schema): Target | undefined {
  const path: (string | number)[] = [];
  let schema = root;
  for (const part of parts) {
    const { items, properties = {} } = schema;
    const field = matchName(part.trim(), Object.keys(properties));
    if (field === undefined && !(items && /^\s*\d+\s*$/.test(part))) return undefined;
    path.push(field ?? Number(part));
    schema = resolve(field === undefined ? items! : properties[field]!, root);
  }
  return { path, schema };
}

/** What would get every row refused or misread. */
export function faultsOf(
  { columns, missing }: Header,
  { name, schema }: RecordSchema,
  advice: string,
): string[] {
  const fields = Object.keys(schema.properties ?? {});
  const faults = missing.map((field) => `there is no column for ${field}, which ${name} requires`);
  /** The first column that fills each place, as a whole or in part. */
  const [wholes, parts] = [new Map<string, string>(), new Map<string, string>()];
  for (const { heading, letter, target } of columns) {
    const column = `column ${letter} (${quote(heading)})`;
    if (target === undefined && heading !== "") {
      const hint = didYouMean(heading, fields) || `; it has ${fields.join(", ")}.`;
      faults.push(`${column} is no field of ${name}${hint} ${advice}`);
    }
    if (!isTarget(target)) continue;
    const places = target.path.map((_, end) => target.path.slice(0, end + 1).join("."));
    const own = places.at(-1)!;
    const rival = parts.get(own) ?? places.map((place) => wholes.get(place)).find(Boolean);
    if (rival) faults.push(`${rival} and ${column} both give ${own}`);
    wholes.set(own, column);
    for (const place of places) parts.set(place, column);
  }
  return faults;
}
