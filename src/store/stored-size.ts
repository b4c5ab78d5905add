/*
 * PostgreSQL tells the length of a compressed JSON value only by unpacking it. So a statement that
 * must stay quick works with an upper bound.
 */

/** pglz, the default, packs a text to no less than about 1/87 of its length. lz4 can reach 1/255. */
const MOST_PACKED = "case pg_column_compression(VALUE) when 'lz4' then 255 else 90 end";
/** Up to this stored size, unpacking a value to measure it is cheap. */
const CHEAP_BYTES = 8 * 1024;

/** SQL: about the length of a column's text or, if that is costly to find, the most it can be. */
export function mostBytesOf(column: string): string {
  return `coalesce(case
    when pg_column_compression(${column}) isnull then pg_column_size(${column})::bigint
    when pg_column_size(${column}) <= ${CHEAP_BYTES} then octet_length(${column}::text)
    else pg_column_size(${column})::bigint * ${MOST_PACKED.replace("VALUE", column)}
  end, 0)`;
}
