/**
 * A value at run time is its canonical JSON form, so it is stored and sent as it is, and two values
 * of one type are equal exactly when their JSON is, whatever the order of a record's fields.
 *
 * | Type       | Canonical form                                                        |
 * | ---------- | --------------------------------------------------------------------- |
 * | `Decimal`  | A string with no exponent, trailing zeros or "-0"                     |
 * | `Instant`  | UTC, with milliseconds only if there are any: `2030-01-01T00:00:00Z`  |
 * | `Date`     | `2030-01-01`                                                          |
 * | `Duration` | ISO 8601 in days and smaller units: `P1DT2H`, `-PT0.5S`, `PT0S`       |
 * | A record   | An object with every field of its type, null where it has no value    |
 *
 * Values are never changed in place.
 */
export type Value = null | boolean | number | string | readonly Value[] | Fields;

export interface Fields {
  readonly [name: string]: Value;
}
