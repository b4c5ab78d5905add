/*
 * `feed_topics` says which commits tell of each kind, case type, process and role. It stands in for
 * indexes on events, which could not know the feed's order and would cost time at every step. A row
 * covers a block of positions, with a bit for each. These give SQL from the SQL of their arguments.
 */

const BLOCK = 64;

export function blockOf(position: string): string {
  return `${position}::bigint / ${BLOCK}`;
}

export function bitOf(position: string): string {
  return `(1::bigint << (${position} % ${BLOCK})::integer)`;
}

/** A query of the positions that a row of `feed_topics` has, in order. */
export function positionsIn(row: string): string {
  return `select ${row}.block * ${BLOCK} + bit_number as position from generate_series(0, ${BLOCK - 1}) bit_number
    where ${row}.positions >> bit_number & 1 = 1 order by position`;
}

/** As the sequencer names them. One that is null is no topic. */
export function topicsOf(event: string): string {
  return `unnest(array['*', ${event}.kind, 'type ' || ${event}.case_type,
    'process ' || ${event}.process, 'role ' || ${event}.role])`;
}
