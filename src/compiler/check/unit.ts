import type { Span } from "../../../grammar/syntax/span.js";
import type { Expression } from "../../ir/expression.js";
import type { Value } from "../../values/value.js";

/** Something that is evaluated as a whole: a function, a decision, a constant or a condition. */
export interface Unit {
  readonly name: string;
  /** The functions, decisions and defaults that it needs, each with a place where it does. */
  readonly uses: Map<Unit, Span>;
  /** Where it reads `now`, or calls what does. */
  now?: ReadLocation;
  /** Likewise, for each table that it reads. */
  readonly tables: Map<string, ReadLocation>;
  /** It has an error, or needs what has one, and so must not be evaluated. */
  faulty: boolean;
  constant?: Constant;
}

export interface ReadLocation {
  readonly span: Span;
  /** What it calls there, unless it does the reading itself. */
  readonly through?: string;
  /** It only reads a calendar that the table closes, which needs no right to the table. */
  readonly isByCalendar?: boolean;
}

/** A default or a cell, whose value is put into the IR once all that it uses has been checked. */
export interface Constant {
  readonly expression: Expression;
  readonly span: Span;
  settle(value: Value): void;
}

export function createUnit(name: string): Unit {
  return { name, uses: new Map(), tables: new Map(), faulty: false };
}

/** Takes on the faults and the readings of the units that it uses, which must have done so already. */
export function inherit(unit: Unit): void {
  for (const [used, span] of unit.uses) {
    unit.faulty ||= used.faulty;
    if (used.constant) continue;
    const reading = { span, through: used.name };
    if (used.now) unit.now ??= reading;
    for (const [table, { isByCalendar }] of used.tables) {
      noteTable(unit, table, { ...reading, isByCalendar });
    }
  }
}

/** The first look-up of a table is kept, or else the first calendar. */
export function noteTable({ tables }: Unit, table: string, reading: ReadLocation): void {
  const noted = tables.get(table);
  if (!noted || (noted.isByCalendar && !reading.isByCalendar)) tables.set(table, reading);
}

/** The end of a sentence that says what may not depend on the time. */
export function describeNow({ through }: ReadLocation): string {
  return through === undefined ? "`now`" : `\`now\`, which \`${through}\` reads`;
}
