import type { Expression } from "./expression.js";
import type { Spanned } from "./span.js";

export interface CalendarClause extends Spanned {
  readonly kind: "open" | "closed";
  readonly days: readonly CalendarRange[];
  /** A `closed` has none. */
  readonly hours: readonly CalendarRange[];
}

/** `mon..fri`, `"2030-04-30"` or `"08:00".."12:00"`. Each end is a name or a text. */
export interface CalendarRange extends Spanned {
  readonly from: Expression;
  readonly to: Expression | undefined;
}
