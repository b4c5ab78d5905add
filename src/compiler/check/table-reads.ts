import type { Reporter } from "../reporter.js";
import type { CheckScope } from "./scope.js";
import { createUnit, inherit, type ReadLocation, type Unit } from "./unit.js";

/** What may not read a table, and what to do instead. */
const INSTEAD = {
  "a constant": "look the row up where the value is used",
  "an `ensure`": "look the row up in a rule or a workflow, and test it with `if`",
  "an index": "look the row up in a rule, and `set` a fact from it",
  "`until`": "a load wakes nothing, so look the row up in a `let` before the wait",
  "a `when` trigger": "a load fires no rule, so `set` a fact from the row, and test that",
  "a skill": "look the row up in the workflow, and pass it as a parameter",
};

/** Reports the tables that a unit reads. The units that it uses must have been settled. */
export function forbidTables(unit: Unit, reader: keyof typeof INSTEAD, report: Reporter): void {
  inherit(unit);
  for (const [table, reading] of unit.tables) {
    unit.faulty = true;
    const message = `${reader} may not read ${describeTableRead(table, reading)}`;
    report.error("table-not-allowed", reading.span, message, INSTEAD[reader]);
  }
}

/** Checks expressions as a unit of their own, which may read no table. */
export function withoutTables<Checked>(
  outer: CheckScope,
  reader: keyof typeof INSTEAD,
  check: (scope: CheckScope) => Checked,
): Checked {
  const unit = createUnit("");
  const checked = check({ ...outer, unit });
  forbidTables(unit, reader, outer.report);
  return checked;
}

export function describeTableRead(table: string, { through }: ReadLocation): string {
  return `the table ${table}${through === undefined ? "" : `, which \`${through}\` reads`}`;
}
