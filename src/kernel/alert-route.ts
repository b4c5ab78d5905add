import type { Fields } from "../values/value.js";

/** All that is needed to send a workflow's alerts. */
export interface AlertRoute {
  readonly workflow: string;
  readonly release: number;
  readonly owner: string;
  readonly channels: readonly {
    readonly channel: string;
    readonly defaults: Fields;
    readonly decimals: readonly string[];
  }[];
}

export interface Alerting {
  /** Kept by a delivery, which outlives its workflow. Null if it is itself an alert. */
  readonly alertRoute?: AlertRoute | null;
}
