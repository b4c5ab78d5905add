import type { FeelType } from "../shape.js";
import type { Term } from "../term.js";
import type { TypeWriter } from "../type-writer.js";

/** A parameter of a `decision`, and what its caller passes. */
export interface DecisionParameter {
  readonly name: string;
  readonly argument: Term;
}

export interface RowText {
  /** In the model, from 1. */
  readonly number: number;
  /** A column that is not here takes any value. */
  readonly cells: ReadonlyMap<DecisionParameter, string>;
  readonly result: string;
  readonly comment: string;
}

/** A `decision`, but for its name. */
export interface TableText {
  readonly columns: readonly DecisionParameter[];
  readonly policy: string;
  /** Of one row. */
  readonly result: FeelType;
  readonly rows: readonly RowText[];
  readonly otherwise?: string;
}

/** What a call of the decision gives. */
export function resultOf({ policy, result }: TableText): FeelType {
  if (policy === "collect count") return { kind: "Int" };
  if (policy === "collect min" || policy === "collect max") return { ...result, optional: true };
  const isList = policy === "collect" || policy === "collect priority";
  return isList ? { kind: "list", item: result } : result;
}

export function writeParameters(columns: readonly DecisionParameter[], types: TypeWriter): string {
  return columns.map(({ name, argument }) => `${name}: ${types.write(argument.shape)}`).join(", ");
}

export function writeTable(name: string, table: TableText, types: TypeWriter): string {
  const { columns, policy, result, rows, otherwise } = table;
  return [
    `decision ${name}(${writeParameters(columns, types)}) -> ${types.write(result)} ${policy} {`,
    ...rows.map(({ cells, result: value, comment }) => {
      const tests = columns.map((column) => cells.get(column) ?? "*").join(" | ");
      return `when ${tests} then ${value}${comment && ` // ${comment}`}`;
    }),
    ...(otherwise === undefined ? [] : [`otherwise ${otherwise}`]),
    "}",
  ].join("\n");
}
