// The made-up work of the `booking` workload, and what must come of it on any engine.

export const SHIPPERS = 100;
export const BOOKINGS_PER_VOYAGE = 10;

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Asia/Ho_Chi_Minh, which has no summer time. */
const ZONE_MS = 7 * HOUR_MS;
const LANES = 200;

export type Size = "D20" | "D40";
export type Voyage = ReturnType<typeof voyageOf>;
export type Booking = Voyage["bookings"][number];

const instant = (ms: number) => new Date(ms).toISOString().replace(".000Z", "Z");
const localDay = (ms: number) => instant(ms + ZONE_MS).slice(0, 10);

export const shipperOf = (index: number) => `shipper-${index % SHIPPERS}`;
export const laneOf = (index: number) => `SGN-P${index % LANES}`;
const usdOf = (lane: number, size: Size) => (size === "D20" ? 1000 : 1500) + (lane % LANES);

/** Rates rise in a week, so a booking whose voyage has not moved is priced too low. */
export function tariffRows(now: number) {
  const [lastLow, firstHigh] = [7, 8].map((days) => localDay(now + days * DAY_MS));
  return Array.from({ length: LANES }).flatMap((_, index) =>
    (["D20", "D40"] as const).flatMap((size) => {
      const [lane, usd] = [laneOf(index), usdOf(index, size)];
      return [
        { lane, size, validFrom: "2020-01-01", validTo: lastLow, usd: usd - 100 },
        { lane, size, validFrom: firstHigh, validTo: null, usd },
      ];
    }),
  );
}

/** Long past, so that every week of a stay has five working days. */
export const HOLIDAY_ROWS = [{ day: "2020-01-01", name: "New Year" }];

/**
 * The voyage `V7` has the bookings `B7-0`, `B7-1`…, each with one to three containers. It is to
 * sail so soon that each is reminded of its papers at once, and is then put off by a week.
 * Use one `now` for a whole run, which may last some hours.
 */
export function voyageOf(number: number, now: number) {
  const plannedMs = now + 3.5 * DAY_MS;
  const [voyageNo, planned] = [`V${number}`, instant(plannedMs)];
  const moved = instant(plannedMs + 7 * DAY_MS);
  const [year, month, day, hour, minute] = instant(plannedMs - 3 * DAY_MS + ZONE_MS).split(/\D/);

  const bookings = Array.from({ length: BOOKINGS_PER_VOYAGE }, (_, place) => {
    const index = number * BOOKINGS_PER_VOYAGE + place;
    const bookingNo = `B${number}-${place}`;
    const customer = shipperOf(index);
    const boxes = Array.from({ length: 1 + (index % 3) }, (_, box) => ({
      number: `C${number}-${place}-${box}`,
      size: ((index + box) % 2 === 0 ? "D20" : "D40") as Size,
    }));
    const weeksInTerminal = 1 + (index % 2);
    const freight = boxes.reduce((sum, { size }) => sum + usdOf(index, size), 0);
    const demurrage = boxes.length * (weeksInTerminal - 1) * 5 * 45;
    return {
      bookingNo,
      customer,
      email: `${customer}@example.com`,
      lane: laneOf(index),
      boxes,
      gatedInAt: instant(now),
      loadedAt: instant(now + weeksInTerminal * 7 * DAY_MS),
      /** Its facts once it has ended. */
      expected: { freight: String(freight), demurrage: String(demurrage) },
      /** The texts that go to `email`, once each and in this order. */
      mails: [
        `We need the SI of ${bookingNo} by ${day}/${month}/${year} ${hour}:${minute}.`,
        `The freight of ${bookingNo} is USD ${freight}.`,
      ],
    };
  });
  return { voyageNo, planned, moved, bookings };
}

/** Voyages that sail in a month, whose bookings stay live and quiet. Their numbers begin here. */
export const FIRST_QUIET_VOYAGE = 1_000_000;

export const quietVoyageOf = (index: number, now: number) =>
  voyageOf(FIRST_QUIET_VOYAGE + index, now + 30 * DAY_MS);

/** Containers are named only in a booking's last days. */
export const isPacked = (quietIndex: number) => quietIndex % 10 === 0;
