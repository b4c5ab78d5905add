import type { Operation } from "../api/request";
import { PLACE, type CaseAddress, type Placed } from "../api/shapes";
import { kinds, useLive } from "../api/use-live";

interface Counted<Item> {
  readonly totalCount: number;
  readonly nodes: readonly Item[];
}

export interface Trouble {
  readonly alerts: Counted<{
    id: string;
    text: string;
    raisedAt: string;
    case: CaseAddress | null;
  }>;
  readonly deliveries: Counted<{
    id: string;
    channel: string;
    task: Placed & { createdAt: string };
  }>;
}

const TROUBLE: Operation<Trouble> = `{
  alerts(first: 5) { totalCount nodes { id text raisedAt case { type key } } }
  deliveries(states: [UNKNOWN], first: 3) {
    totalCount nodes { id channel task { createdAt ${PLACE} } }
  }
}`;

export function useTrouble() {
  return useLive(TROUBLE, {}, kinds("ALERT_", "DELIVERY_"));
}
