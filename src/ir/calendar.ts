/** When something is open, by the clocks of one time zone. */
export interface Calendar {
  readonly kind: "calendar";
  readonly name: string;
  readonly zone: string;
  /** The hours of the seven weekdays, from Monday. */
  readonly week: readonly Hours[];
  /** Dates with hours of their own, which win over all else. They are in order, and do not overlap. */
  readonly dates: readonly (DateRange & { readonly hours: Hours })[];
  readonly closed: readonly DateRange[];
  /** Tables that close the date of each of their rows, which is in `field`. */
  readonly closedBy?: readonly { readonly table: string; readonly field: string }[];
}

/** The open spans of a day, in minutes from midnight. They are in order, and do not overlap. */
export type Hours = readonly (readonly [start: number, end: number])[];

/** It includes both ends. */
export interface DateRange {
  readonly from: string;
  readonly to: string;
}
