import { type Header, isTarget, readHeader } from "./header.js";
import { plainName } from "./match-name.js";
import type { Schema } from "./schema.js";

/** Tells the headers in files that were joined, or in a report of several pages, from their rows. */
export function laterHeaders(first: Header, schema: Schema, skipped: readonly string[]) {
  const headings = first.columns.map(({ heading }) => plainName(heading));
  const { required = [], properties = {} } = schema;
  const fields = (required.length > 0 ? required : Object.keys(properties)).map(plainName);

  return (cells: string[]): "repeat" | "different" | undefined => {
    const names = cells.map(plainName);
    // Reading every row as a header would be slow.
    if (!names.some((name) => fields.some((field) => name.startsWith(field)))) return undefined;
    const isInPlace = (index: number) => (names[index] ?? "") === (headings[index] ?? "");
    if ([...names.keys(), ...headings.keys()].every(isInPlace)) return "repeat";

    const { columns, named, missing } = readHeader(cells, schema, skipped);
    if (named === 0 || missing.length > 0) return undefined;
    // One field's name among other text, under another heading, is just a value.
    const isHeader =
      named > 1 ||
      columns.every(({ heading, target }) => heading === "" || target !== undefined) ||
      columns.some(({ target }, index) => isTarget(target) && isInPlace(index));
    return isHeader ? "different" : undefined;
  };
}
