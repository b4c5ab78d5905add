import { getHeapStatistics } from "node:v8";
import type { CaseRef } from "../case-ref.js";
import { CountsByName } from "../queue/counts-by-name.js";

const SHARE_OF_HEAP = 0.15;
/** A tenant that holds less may always start an attempt, however much the others hold. */
const FREE_BYTES = 1024 * 1024;

/** The bytes that a worker's attempts hold: inputs, facts, and results that wait to be stored. */
export class AttemptMemory {
  private readonly byTenant = new CountsByName();
  /** By case: the attempts of one share its facts. */
  private readonly facts = new CountsByName();
  private readonly most = SHARE_OF_HEAP * getHeapStatistics().heap_size_limit;

  /** As with slots, a tenant may hold four times what is left. */
  hasRoomFor(tenant: string): boolean {
    const { byTenant, most } = this;
    return byTenant.of(tenant) < Math.max(FREE_BYTES, 4 * (most - byTenant.total));
  }

  add(tenant: string, bytes: number): void {
    this.byTenant.add(tenant, bytes);
  }

  /** Zero once the case has no attempt left. */
  setFacts({ tenant, name }: CaseRef, bytes: number): void {
    const growth = bytes - this.facts.of(name);
    this.facts.add(name, growth);
    this.add(tenant, growth);
  }
}
