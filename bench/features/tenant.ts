import { until } from "../../test/support/until.js";
import type { Client } from "../installation/client.js";
import { publishAll, untilNone } from "../installation/parcels.js";
import { closedLoop } from "../workflows/workloads.mjs";

export interface Sizes {
  /** The bookings `B0`…, all on the voyage `V1`. */
  bookings: number;
  /** The bookings `R0`…, whose freight waits for its check. */
  reviews: number;
  /** The containers `W0`… of the booking `WIDE`, and its comments. */
  boxes: number;
  comments: number;
  /** The rows of the tariff. */
  rates: number;
}

export type Tenant = Awaited<ReturnType<typeof fillTenant>>;

/** By name. One may give its own milliseconds, to leave out what it waits for afterwards. */
export type Uses = Record<string, () => Promise<number | void>>;

export const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();

export function tariffCsv(rows: number, usd: number): string {
  const lines = Array.from({ length: rows }, (_, lane) => `L${lane},D20,2020-01-01,,${usd}\n`);
  return `Lane,Size,Valid from,Valid to,USD\n${lines.join("")}`;
}

export function loadTariff(client: Client, csv: string) {
  return client.send(
    `mutation ($base64: String!) {
      loadTableFile(table: "Tariff", file: { base64: $base64 }) { rows }
    }`,
    { base64: Buffer.from(csv).toString("base64") },
  );
}

export async function fillTenant(client: Client, sizes: Sizes) {
  await client.get(`mutation {
    loadTable(table: "Holiday", rows: [], allowEmpty: true) { version }
    bindChannel(channel: "MAIL", connector: "sandbox", settings: {}) { version }
    pause(kind: SCHEDULE, target: "NIGHTLY", reason: "A benchmark") { kind }
  }`);
  await loadTariff(client, tariffCsv(sizes.rates, 1000));
  const publish = (count: number, message: string, payloadOf: (index: number) => object) =>
    publishAll(client, count, (index) => ({ message, payload: payloadOf(index) }));
  const request = (bookingNo: string, voyageNo: string) => {
    const email = `${bookingNo.toLowerCase()}@example.com`;
    return { bookingNo, voyageNo, email, lane: "L1", etd: inDays(30) };
  };
  const box = (number: string) => ({ number, size: "D20" });

  await publish(sizes.bookings, "Requested", (n) => request(`B${n}`, "V1"));
  await publish(sizes.reviews, "Requested", (n) => request(`R${n}`, "V2"));
  await publish(sizes.reviews, "Packed", (n) => ({ bookingNo: `R${n}`, boxes: [box(`C${n}`)] }));
  await publish(sizes.reviews, "GatedIn", (n) => ({ container: `C${n}` }));
  for (const kind of ["SI", "VGM"]) {
    await publish(sizes.reviews, "Document", (n) => ({ bookingNo: `R${n}`, kind }));
  }
  await client.publish("Requested", request("WIDE", "V3"));
  const boxes = Array.from({ length: sizes.boxes }, (_, n) => box(`W${n}`));
  await client.publish("Packed", { bookingNo: "WIDE", boxes });
  await closedLoop(20, { count: sizes.comments }, (n) =>
    client.get(`mutation {
      addComment(type: "BOOKING", key: ["WIDE"], text: "Call ${n}: Linh Tran and Minh Pham") { text }
    }`),
  );
  for (const state of ["PLANNED", "RUNNING"]) await untilNone(client, state);
  const search = `{ cases(search: "wide") { nodes { id } } }`;
  await until(async () => (await client.send(search)).data?.cases.nodes.length, 600_000);
  return { client, ...sizes };
}
