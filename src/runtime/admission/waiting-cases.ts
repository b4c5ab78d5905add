import { first, insert, remove, type Tree } from "../../kernel/state/tree.js";
import type { CaseRef } from "../case-ref.js";
import { FairQueue } from "../queue/fair-queue.js";

/** Past this many, a case waits for its `wake_at` instead, unless it has a priority. */
const MOST_CASES = 100_000;

/** Cases that wait for a turn. Tenants take turns; a tenant's cases go by rank, and then as they came. */
export class WaitingCases {
  /** A tenant's name, once for each of its cases. */
  private readonly turns = new FairQueue<string>();
  private readonly lines = new Map<string, Tree<number, CaseRef>>();
  private readonly places = new Map<string, { readonly rank: number; readonly order: number }>();
  private added = 0;

  get size(): number {
    return this.places.size;
  }

  has(tenant: string): boolean {
    return this.lines.has(tenant);
  }

  /** A case that waits already only moves forward. */
  add(caseRef: CaseRef, rank: number): void {
    const { tenant, name } = caseRef;
    const place = this.places.get(name);
    if (place && place.rank <= rank) return;
    let line = this.lines.get(tenant);
    if (place) line = remove(line, place.rank, place.order);
    else if (this.size >= MOST_CASES && rank >= 0 && line) return;
    else this.turns.push(tenant, tenant);
    const order = place?.order ?? this.added++;
    this.places.set(name, { rank, order });
    this.lines.set(tenant, insert(line, rank, order, caseRef));
  }

  /** The next case of the next tenant that `admits` lets through. */
  shift(admits: (tenant: string) => boolean): CaseRef | undefined {
    const tenant = this.turns.shift(admits);
    if (tenant === undefined) return undefined;
    const line = this.lines.get(tenant);
    const { key, id, item } = first(line)!;
    const rest = remove(line, key, id);
    if (rest) this.lines.set(tenant, rest);
    else this.lines.delete(tenant);
    this.places.delete(item.name);
    return item;
  }
}
