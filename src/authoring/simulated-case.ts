import type { CaseEvent } from "../kernel/events.js";
import type { Changes, TableName, Tables } from "../kernel/outcome.js";
import type { CaseAddress, DispatchRow, Id } from "../kernel/rows.js";
import { CaseState, TABLE_NAMES } from "../kernel/state/case-state.js";

/** What a database would hold of one case. */
export class SimulatedCase {
  readonly address: CaseAddress;
  /** The live rows, as the kernel works on them. */
  state: CaseState;
  /** Every row as it was last written, oldest first. Of frames, only the live ones. */
  readonly rows: { readonly [Name in TableName]: Map<Id, Tables[Name]> } = {
    processes: new Map(),
    workflows: new Map(),
    tasks: new Map(),
    dispatches: new Map(),
    deliveries: new Map(),
    alerts: new Map(),
    frames: new Map(),
  };
  readonly events: CaseEvent[] = [];
  readonly #messages = new Map<string, Id>();

  constructor(address: CaseAddress) {
    this.address = address;
    this.state = CaseState.empty(address);
  }

  /** Whether it has had a transition. */
  get exists(): boolean {
    return this.state.case.version > 0;
  }

  dispatchOf(messageId: string): DispatchRow | undefined {
    const id = this.#messages.get(messageId);
    return id === undefined ? undefined : this.rows.dispatches.get(id);
  }

  keep(changes: Changes): void {
    for (const table of TABLE_NAMES) {
      const rows: Map<Id, Tables[TableName]> = this.rows[table];
      for (const row of changes[table].toSorted((a, b) => a.id - b.id)) {
        if (table === "frames" && !row.live) rows.delete(row.id);
        else rows.set(row.id, row);
      }
    }
    for (const { id, messageId } of changes.dispatches) this.#messages.set(messageId, id);
    for (const event of changes.events) this.events.push(event);
  }
}
