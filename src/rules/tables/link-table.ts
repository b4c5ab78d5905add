import type { ReferenceTable } from "../../ir/definition.js";
import { hashOf } from "../../ir/hash.js";
import { containsType, type Declarations } from "../../values/declarations.js";
import type { Type } from "../../values/type.js";
import type { Fields } from "../../values/value.js";
import { EvaluationError } from "../evaluation-error.js";
import type { LinkedProgram } from "../linked-program.js";
import { TableIndex } from "./table-index.js";
import type { TableVersion } from "./table-version.js";

/** A table as one release declares it. Its rows may have been loaded under any other. */
export interface LinkedTable {
  readonly definition: ReferenceTable;
  readonly rowType: Type;
  /** The same in all the releases that read the rows alike, so that those share one index. */
  readonly shape: string;
  /** The rows with just the fields of this release. */
  rowsOf(version: TableVersion): readonly Fields[];
  /** Throws an `EvaluationError` if a look-up of this release could find two of the rows. */
  indexOf(version: TableVersion): TableIndex;
}

export function linkTable(
  definition: ReferenceTable,
  declarations: Declarations,
  conform: LinkedProgram["conform"],
): LinkedTable {
  const { name, key, ranges } = definition;
  const rowType: Type = { kind: "record", name };
  const records = new Map<string, unknown>();
  containsType(rowType, declarations, (type) => {
    if (type.kind === "record") records.set(type.name, declarations.fields(type.name));
    return false;
  });
  const shape = hashOf([key, ranges, [...records]]);

  function rowsOf(version: TableVersion): readonly Fields[] {
    if (version.shape === shape) return version.rows;
    const conformed = version.indexes.get(shape)?.rows;
    return conformed ?? version.rows.map((row) => conform(rowType, row) as Fields);
  }

  function buildIndex(version: TableVersion): TableIndex | null {
    if (version.shape === shape) return new TableIndex(definition, version.rows);
    // A deploy proves this for the releases in use, but an instance may be moved to an older one.
    try {
      const index = new TableIndex(definition, rowsOf(version));
      return index.empty.size === 0 && index.visitOverlaps(() => false) ? index : null;
    } catch (error) {
      if (error instanceof EvaluationError) return null;
      throw error;
    }
  }

  function indexOf(version: TableVersion): TableIndex {
    let index = version.indexes.get(shape);
    if (index === undefined) version.indexes.set(shape, (index = buildIndex(version)));
    if (index) return index;
    throw new EvaluationError(
      `version ${version.number} of the table ${name} does not fit the key and the ranges that ` +
        "it has in this release: migrate to the newest",
    );
  }

  return { definition, rowType, shape, rowsOf, indexOf };
}
