import type { Queryable } from "./database.js";

/** Values, by the name of their setting. */
export type SessionSettings = Readonly<Record<string, string>>;

/**
 * The settings that change what Waybill's statements mean. A server, a database, a role and a URL
 * may each give them another default. Nothing depends on `TimeZone` or `IntervalStyle`, and the
 * driver itself chooses `client_encoding`.
 */
const REQUIRED = [
  // After it has waited for a lock, a statement must see what the lock's holder has committed.
  { name: "default_transaction_isolation", accepts: /^read /, otherwise: "read committed" },
  // A caller is told only of what is on disk. What replicas must have is the operator's choice.
  { name: "synchronous_commit", accepts: /^(?!off)/, otherwise: "on" },
  // The driver reads a time in any other style as null.
  { name: "DateStyle", accepts: /^ISO/, otherwise: "ISO" },
  { name: "extra_float_digits", accepts: /^[1-3]/, otherwise: "1" },
  { name: "bytea_output", accepts: /^hex/, otherwise: "hex" },
  { name: "standard_conforming_strings", accepts: /^on/, otherwise: "on" },
  { name: "array_nulls", accepts: /^on/, otherwise: "on" },
  // Waybill's own names have their schema. A schema that comes first would hide PostgreSQL's.
  { name: "search_path", accepts: /^(?!.+pg_catalog)/is, otherwise: "pg_catalog" },
];

/** What has to be set on this connection. Under PostgreSQL's own defaults, nothing. */
export async function readCorrections(client: Queryable): Promise<SessionSettings> {
  const columns = REQUIRED.map(({ name }) => `pg_catalog.current_setting('${name}') as "${name}"`);
  const { rows } = await client.query(`select ${columns.join(", ")}`);
  const wrong = REQUIRED.filter(({ name, accepts }) => !accepts.test(rows[0][name]));
  return Object.fromEntries(wrong.map(({ name, otherwise }) => [name, otherwise]));
}

export function setForSession(settings: SessionSettings): string {
  return Object.entries(settings)
    .map(([name, value]) => `set ${name} = '${value}';`)
    .join(" ");
}

/** It must come before the transaction's first query. */
export function setForTransaction(settings: SessionSettings): string {
  return Object.entries(settings)
    .map(([name, value]) => `set local ${name.replace(/^default_/, "")} = '${value}';`)
    .join(" ");
}
