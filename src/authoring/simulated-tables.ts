import type { LinkedProgram } from "../rules/linked-program.js";
import { isUnchanged, rowChanges } from "../rules/tables/row-changes.js";
import { RowChecker } from "../rules/tables/row-checker.js";
import {
  NO_TABLES,
  SAMPLE_VERSION,
  type TableSource,
  type TableVersion,
} from "../rules/tables/table-version.js";
import type { Value } from "../values/value.js";

/** The tables of a simulation: each has its sample, until it is loaded. */
export class SimulatedTables implements TableSource {
  readonly #loaded = new Map<string, TableVersion>();

  constructor(private readonly samples: TableSource = NO_TABLES) {}

  get(table: string): TableVersion | undefined {
    return this.#loaded.get(table) ?? this.samples.get(table);
  }

  /** Checks the rows as a server does, and throws its `Refusal`. */
  load(linked: LinkedProgram, name: string, rows: readonly Value[], now: number): void {
    const checker = new RowChecker(linked, name, now);
    rows.forEach((row, at) => checker.add(at + 1, row));
    const checked = checker.finishOrRefuse();
    const { table } = checker;
    const last = this.#loaded.get(name);
    if (last && isUnchanged(rowChanges(table.definition, table.rowsOf(last), checked.rows))) return;
    this.#loaded.set(name, { ...checked, number: (last?.number ?? SAMPLE_VERSION) + 1 });
  }
}
