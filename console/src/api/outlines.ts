import { skipToken, useQuery } from "@tanstack/react-query";
import type { Schema } from "../forms/schema";
import { request, type Operation } from "./request";

export interface GraphNode {
  readonly id: string;
  readonly kind: string;
  readonly label: string;
  readonly detail: string | null;
  readonly steps: readonly string[];
}

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  readonly kind: string;
  readonly label: string | null;
}

export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

export interface DecisionTable {
  readonly policy: string;
  readonly parameters: readonly string[];
  readonly rows: readonly { readonly cells: readonly string[]; readonly result: string }[];
}

export interface Outline {
  readonly kind: string;
  readonly name: string;
  readonly doc: string | null;
  readonly path: string;
  readonly offset: number;
  readonly parts: readonly { readonly name: string; readonly offset: number }[];
  readonly table: DecisionTable | null;
  readonly inputSchema: Schema | null;
  readonly graph: Graph;
}

export function isRunnable({ kind }: Outline): boolean {
  return kind === "workflow" || kind === "process" || kind === "router";
}

/** No one takes in more branches than this side by side, and laying them out takes seconds. */
const WIDEST = 12;

export const OUTLINES = `outlines {
  kind name doc path offset parts { name offset } inputSchema
  table { policy parameters rows { cells result } }
  graph(widest: ${WIDEST}) { nodes { id kind label detail steps } edges { from to kind label } }
}`;

const OF_RELEASE: Operation<{ release: { outlines: Outline[] } | null }> =
  `query ($number: Int!) { release(number: $number) { ${OUTLINES} } }`;

/** Undefined while it loads, and with no number. A release never changes, so it is asked once. */
export function useOutline(number: number | undefined, kinds: readonly string[], name: string) {
  const { data } = useQuery({
    queryKey: [OF_RELEASE, number],
    queryFn: number === undefined ? skipToken : () => request(OF_RELEASE, { number }),
    staleTime: "static",
  });
  return data?.release?.outlines.find((it) => kinds.includes(it.kind) && it.name === name);
}
