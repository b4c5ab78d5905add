import type { Definition, DefinitionOf, Program } from "../ir/definition.js";
import type { Expression } from "../ir/expression.js";
import type { Declarations } from "../values/declarations.js";
import type { Limits } from "../values/limits.js";
import type { Type } from "../values/type.js";
import type { Fields, Value } from "../values/value.js";
import type { WorkingCalendar } from "./calendars/working-calendar.js";
import type { Meter } from "./meter.js";
import type { Scope } from "./scope.js";
import type { LinkedTable } from "./tables/link-table.js";
import type { TableSource } from "./tables/table-version.js";

/** A program made ready to run by `link`. Closures and decoders are built once, at first use. */
export interface LinkedProgram {
  readonly program: Program;
  readonly limits: Limits;
  readonly declarations: Declarations;
  find<Kind extends Definition["kind"]>(kind: Kind, name: string): DefinitionOf<Kind> | undefined;
  /** For a name that the compiler has checked. */
  get<Kind extends Definition["kind"]>(kind: Kind, name: string): DefinitionOf<Kind>;
  all<Kind extends Definition["kind"]>(kind: Kind): readonly DefinitionOf<Kind>[];

  /** Throws only `EvaluationError`, even where a value is not of the type that was checked. */
  evaluate(expression: Expression, scope: Scope, meter?: Meter): Value;
  /** With the closed dates that this scope adds. */
  calendar(name: string, scope: Scope): WorkingCalendar;
  /**
   * Calls a decision or a function with named arguments from outside. Throws an `EvaluationError`,
   * or a `Refusal`: NOT_FOUND for the name, or as `decode` does.
   */
  call(
    name: string,
    input: unknown,
    now: number,
    tables?: TableSource,
  ): { result: Value; rows: readonly number[] };

  table(name: string): LinkedTable;

  /**
   * A value from outside, as a canonical copy with its defaults filled in and its `ensure` rules
   * run. Throws a `Refusal`, BAD_USER_INPUT with the field's path or LIMIT_EXCEEDED.
   */
  decode(type: Type, input: unknown, now: number): Value;
  /** The same for a value that was stored or that a rule made, in which a `Code` may be blank. */
  decodeStored(type: Type, input: unknown, now: number): Value;
  /**
   * Runs the `ensure` rules within a value that is already canonical. Throws as `decode` does. The
   * items that a large list had `before` are not checked again.
   */
  validate(type: Type, value: Value, now: number, before?: Value): void;
  /** The same for the rules of one record or case, and not those of the records within it. */
  validateOwnRules(name: string, record: Value, now: number): void;
  /** Reads a value that another release wrote: fills in and drops fields, and widens an `Int`. */
  conform(type: Type, value: Value): Value;
  /** The ids of the evidence within a value, each once. */
  evidenceIn(type: Type, value: Value): readonly string[];
  jsonSchema(type: Type): Fields;
}
