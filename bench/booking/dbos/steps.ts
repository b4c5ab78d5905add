// All that a booking does outside its own memory. Each step is one statement or one request, and
// is safe to repeat.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { DBOS } from "@dbos-inc/dbos-sdk";
import pg from "pg";
import { request } from "undici";

export const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });

/** Emits under a shipper's name what that shipper is to see, and under `clerk` each review. */
export const screens = new EventEmitter();

const SHIPPERS_READ = ["voyageNo", "etd", "boxes", "freight", "demurrage"];

function step<Args extends unknown[], Result>(
  name: string,
  run: (...args: Args) => Promise<Result>,
) {
  return DBOS.registerStep(run, { name, retriesAllowed: true });
}

export function show({ bookingNo, customer }, changes: object) {
  const shown = Object.entries(changes).filter(([name]) => SHIPPERS_READ.includes(name));
  if (shown.length > 0) screens.emit(customer, { bookingNo, facts: Object.fromEntries(shown) });
}

export const saveFacts = step("saveFacts", async (facts, changes: object, live: boolean) => {
  await pool.query("update bookings set facts = $2, live = $3 where booking_no = $1", [
    facts.bookingNo,
    facts,
    live,
  ]);
  show(facts, changes);
});

/** These two stand in for the terminal, as the handlers of dsl/ocean do. */
export const reserveSlot = step("reserveSlot", async () => `SLOT-${randomUUID().slice(0, 8)}`);
export const releaseSlot = step("releaseSlot", async (slot: string) => `${slot} is free again`);

export const mail = step("mail", async (to: string, text: string) => {
  const key = `"${DBOS.workflowID}-${DBOS.stepID}"`;
  const { statusCode, body } = await request(process.env.MAIL_URL, {
    method: "POST",
    headers: { "content-type": "application/json", "idempotency-key": key, "waybill-to": to },
    body: JSON.stringify({ text }),
  });
  await body.dump();
  if (statusCode >= 300) throw new Error(`the mail was answered with ${statusCode}`);
});

export const alert = step("alert", async (bookingNo: string, text: string) => {
  await pool.query("insert into alerts values ($1, $2) on conflict do nothing", [bookingNo, text]);
});

export const readHolidays = step("readHolidays", async (): Promise<string[]> => {
  return (await pool.query("select day::text from holidays")).rows.map(({ day }) => day);
});

/** Prices the boxes, at 0 if one has no rate, and puts that before the clerk. */
export const openReview = step("openReview", async ({ bookingNo, lane, boxes }, day: string) => {
  const { rows } = await pool.query(
    `insert into reviews (booking_no, candidate)
     select $1, case when count(usd) = count(*) then sum(usd) else 0 end
     from unnest($3::text[]) box (size) left join tariff t on (t.lane, t.size) = ($2, box.size)
       and $4::date between "validFrom" and coalesce("validTo", 'infinity')
     on conflict (booking_no) do update set candidate = excluded.candidate
     returning booking_no as id, version, candidate`,
    [bookingNo, lane, boxes.map(({ size }) => size), day],
  );
  screens.emit("clerk", { bookingNo, review: rows[0] });
});
