import type { Decision } from "../../ir/definition.js";
import type { Declarations } from "../../values/declarations.js";
import type { Fields } from "../../values/value.js";
import { axisOf, type Axis } from "./axis.js";
import { weightOf, type Box } from "./box.js";

export interface CheckedRow {
  /** From 1. */
  readonly number: number;
  readonly box: Box;
  readonly weight: number;
}

/** A decision as geometry. */
export interface Table {
  readonly decision: Decision;
  readonly axes: readonly Axis[];
  readonly rows: readonly CheckedRow[];
  /** Every input. */
  readonly space: Box;
}

export function tableOf(decision: Decision, declarations: Declarations): Table {
  const axes = decision.parameters.map((parameter, position) => {
    const cells = decision.rows.map((row) => row.cells[position] ?? null);
    return axisOf(parameter.type, cells, declarations);
  });
  const rows = decision.rows.map((_, index) => {
    const box = axes.map((axis) => axis.cells[index]!);
    return { number: index + 1, box, weight: weightOf(box) };
  });
  return { decision, axes, rows, space: axes.map(({ size }) => (size > 0 ? [0, size] : [])) };
}

/** An input within a box that is not empty. */
export function exampleIn({ decision, axes }: Table, box: Box): Fields {
  return Object.fromEntries(
    decision.parameters.map(({ name }, axis) => [name, axes[axis]!.exampleIn(box[axis]!)]),
  );
}
