import type { GraphNode } from "../api/generated";
import { formatDuration, formatNumber } from "../words/format";

/** What ended at each step in some period, and which figure colours the graph. */
export interface Heat {
  readonly by: "time" | "traffic";
  /** An outcome has no time. */
  readonly steps: readonly { step: string; count: number; meanMs: number | null }[];
}

export interface NodeHeat {
  readonly by: Heat["by"];
  readonly text: string;
  /** From 0 to 1, which is the graph's highest. */
  readonly level: number;
}

export function heatByNode(
  { by, steps }: Heat,
  nodes: readonly GraphNode[],
): Map<string, NodeHeat> {
  const byStep = new Map(steps.map((it) => [it.step, it]));
  const values = nodes.flatMap(({ id, steps: names }) => {
    const own = names.flatMap((name) => byStep.get(name) ?? []);
    if (own.length === 0 || (by === "time" && own.every((it) => it.meanMs === null))) return [];
    // A node that stands for several steps has been passed as often as its busiest one.
    const passes = Math.max(...own.map(({ count }) => count));
    const totalMs = own.reduce((sum, it) => sum + it.count * (it.meanMs ?? 0), 0);
    return [{ id, value: by === "time" ? totalMs / passes : passes }];
  });
  const highest = Math.max(1, ...values.map(({ value }) => value));
  const format = by === "time" ? formatDuration : formatNumber;
  return new Map(
    values.map(({ id, value }) => [id, { by, text: format(value), level: value / highest }]),
  );
}
