import type { PauseKey, StoredPause } from "../../store/work/pauses.js";

/** The skills and channels that are paused, as this worker's last heartbeat found them. */
export class KnownPauses {
  ids: readonly string[] = [];
  private names = new Set<string>();

  has(tenant: string, kind: PauseKey["kind"], target: string): boolean {
    return this.names.size > 0 && this.names.has(nameOf({ tenant, kind, target }));
  }

  replace(pauses: readonly (PauseKey & Pick<StoredPause, "id">)[]) {
    const ids = pauses.map(({ id }) => id);
    const hasNew = ids.some((id) => !this.ids.includes(id));
    const hasLifted = this.ids.some((id) => !ids.includes(id));
    this.ids = ids;
    this.names = new Set(pauses.map(nameOf));
    return { hasNew, hasLifted };
  }
}

function nameOf({ tenant, kind, target }: PauseKey): string {
  return `${tenant} ${kind} ${target}`;
}
