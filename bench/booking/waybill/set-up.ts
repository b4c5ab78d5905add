import { HOLIDAY_ROWS, shipperOf, SHIPPERS, tariffRows } from "../voyage.js";
import type { Ask } from "./desk.js";

const LOAD = `mutation ($table: String!, $rows: JSON!) {
  loadTable(table: $table, rows: $rows, reason: "A benchmark") { version }
}`;
const BIND = `mutation ($settings: JSON!) {
  bindChannel(channel: "MAIL", connector: "http", settings: $settings) { version }
}`;
const PAUSE = `mutation { pause(kind: SCHEDULE, target: "NIGHTLY", reason: "A benchmark") { kind } }`;
const KEY = `mutation ($party: String!) {
  createKey(subject: $party, roles: ["SHIPPER"], party: $party) { key }
}`;

/**
 * Prepares a tenant that has the pack, as its admin, and gives each shipper's key. Mail is posted
 * to `mailUrl` as `{ text }`, so workers need `WAYBILL_EGRESS_ALLOW=127.0.0.1`.
 */
export async function setUpOcean(ask: Ask, now: number, mailUrl: string) {
  await ask(LOAD, { table: "Tariff", rows: tariffRows(now) });
  await ask(LOAD, { table: "Holiday", rows: HOLIDAY_ROWS });
  await ask(BIND, { settings: { url: mailUrl } });
  // A run must not depend on the hour of the day.
  await ask(PAUSE, {});
  const keys = new Map<string, string>();
  for (const party of Array.from({ length: SHIPPERS }, (_, index) => shipperOf(index))) {
    keys.set(party, (await ask(KEY, { party })).createKey.key);
  }
  return keys;
}
