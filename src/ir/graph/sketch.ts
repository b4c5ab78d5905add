export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

export interface GraphNode {
  /** `n1`, `n2` and so on: no user's text. */
  readonly id: string;
  /** The keyword that it is written with, or `start`, `join`, `until` or `more`. */
  readonly kind: string;
  readonly label: string;
  readonly detail: string | null;
  /**
   * The names under which its state is counted: steps' own, `outcome NAME`, `rule NAME` or
   * `workflow NAME`.
   */
  readonly steps: readonly string[];
}

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  /**
   * `aside` leaves the usual way, for a timer, a failure, a rejection or an undo. `again` goes back
   * for the next round of a `repeat`, and no other edge of a workflow closes a cycle.
   */
  readonly kind: "next" | "aside" | "again";
  readonly label: string | null;
}

/** An edge that does not lead anywhere yet. */
export type LooseEnd = Omit<GraphEdge, "to">;

export function from(id: string, label?: string, kind: GraphEdge["kind"] = "next"): LooseEnd[] {
  return [{ from: id, kind, label: label ?? null }];
}

/** A graph that is being drawn. */
export class Sketch {
  readonly nodes: GraphNode[] = [];
  readonly edges: GraphEdge[] = [];
  readonly #shared = new Map<string, string>();
  readonly #drawn = new Set<string>();

  add(kind: string, label: string, detail?: string, steps: readonly string[] = []): string {
    const id = `n${this.nodes.length + 1}`;
    this.nodes.push({ id, kind, label, detail: detail ?? null, steps });
    return id;
  }

  /** As `add`, for what is drawn once however often it is mentioned. */
  share(kind: string, label: string, detail?: string, steps?: readonly string[]): string {
    const name = `${kind} ${label}`;
    if (!this.#shared.has(name)) this.#shared.set(name, this.add(kind, label, detail, steps));
    return this.#shared.get(name)!;
  }

  /** Gives `to` back. */
  link(ends: readonly LooseEnd[], to: string): string {
    for (const end of ends) {
      const name = `${end.from} ${to} ${end.label}`;
      if (!this.#drawn.has(name)) this.edges.push({ ...end, to });
      this.#drawn.add(name);
    }
    return to;
  }
}
