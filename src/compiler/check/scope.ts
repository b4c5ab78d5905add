import type { Call } from "../../../grammar/syntax/expression.js";
import type { Name, Span } from "../../../grammar/syntax/span.js";
import type { Expression } from "../../ir/expression.js";
import type { Limits } from "../../values/limits.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import type { Reporter } from "../reporter.js";
import type { Catalogue, CatalogueEntry, Slots } from "./catalogue.js";
import { Knowledge } from "./knowledge.js";
import { Names } from "./names.js";
import { UNKNOWN } from "./types.js";
import { createUnit, type Unit } from "./unit.js";

export interface Checker {
  readonly catalogue: Catalogue;
  readonly report: Reporter;
  readonly limits: Limits;
}

/** All that the check of an expression can see. */
export interface CheckScope extends Checker {
  readonly context: ExpressionContext;
  readonly names: Names;
  readonly known: Knowledge;
  readonly unit: Unit;
}

/** What an expression may use because of where it stands. */
export interface ExpressionContext {
  /** For messages: "a function". */
  readonly description: string;
  /** If there is a `case` here. It has no entry if its name had an error. */
  readonly facts?: {
    readonly entry: CatalogueEntry<"case"> | undefined;
    /** Reports a fact that may not be read. */
    readonly read?: (fact: Name, use: Span) => void;
    readonly mayRead?: (fact: string) => boolean;
    /** `case` may stand alone, as a record. */
    readonly whole?: boolean;
  };
  /** Names with a meaning of their own, such as `process` and `alerts`. */
  readonly values?: ReadonlyMap<string, Typed>;
  /** Functions whose arguments are names rather than values, such as `token` and `reached`. */
  readonly forms?: ReadonlyMap<string, Form>;
  /** Reports a name that is out of sight here, and says whether it did. */
  readonly explain?: (name: Name) => boolean;
}

export type Form = (call: Call, scope: CheckScope) => Typed;

/** A checked expression. */
export interface Typed {
  readonly ir: Expression;
  readonly type: Type;
  /** If it can be narrowed: the path of each thing that it is part of, and last its own. */
  readonly paths?: readonly string[] | undefined;
  /** For a condition, the paths that are not null if it holds, and if it does not. */
  readonly whenTrue?: readonly string[] | undefined;
  readonly whenFalse?: readonly string[] | undefined;
  /** After `?.`, its type if the chain has not stopped at a null. */
  readonly inChain?: Type | undefined;
}

export function literal(value: Value, type: Type): Typed {
  return { ir: { op: "literal", value }, type };
}

/** The result of an expression with an error. */
export const FAULTY: Typed = literal(null, UNKNOWN);

export function createScope(checker: Checker, context: ExpressionContext, unit?: Unit): CheckScope {
  const { catalogue, report, limits } = checker;
  const [names, known] = [new Names(report), new Knowledge()];
  return { catalogue, report, limits, context, names, known, unit: unit ?? createUnit("") };
}

export function bindSlots(slots: Slots, scope: CheckScope): void {
  for (const { node, field } of slots.values()) scope.names.bindAs(node.name, field.type);
}

/** Marks the scope's unit as faulty if the check reports an error. */
export function watchingForFaults<Result>(scope: CheckScope, check: () => Result): Result {
  const errors = scope.report.errorCount;
  const result = check();
  scope.unit.faulty ||= scope.report.errorCount > errors;
  return result;
}
