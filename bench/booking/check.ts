import { deepStrictEqual } from "node:assert";
import type { Booking, Voyage } from "./voyage.js";

export interface Mail {
  to: string;
  text: string;
}

export const bookingOf = ({ text }: Mail) => / of (\S+)/.exec(text)?.[1];

/** `factsOf` gives what the engine has stored of a booking that has ended. */
export function checkFacts({ voyageNo, moved, bookings }: Voyage, factsOf: (no: string) => object) {
  for (const { bookingNo, customer, email, lane, boxes, gatedInAt, expected } of bookings) {
    const gateIns = boxes.map(({ number }) => ({ container: number, at: gatedInAt }));
    const constant = { urgent: false, carrier: "EXCO" };
    const given = { bookingNo, customer, email, lane, voyageNo, etd: moved, boxes, gateIns };
    deepStrictEqual(factsOf(bookingNo), { ...constant, ...given, ...expected });
  }
}

/** `mails` must be just those of these voyages, and each booking's in order. */
export function checkMails(voyages: Voyage[], mails: Mail[]) {
  const got = new Map<string, Mail[]>();
  for (const mail of mails) {
    const bookingNo = bookingOf(mail);
    got.set(bookingNo, [...(got.get(bookingNo) ?? []), mail]);
  }
  for (const { bookingNo, email, mails } of voyages.flatMap(({ bookings }) => bookings)) {
    const expected = mails.map((text) => ({ to: email, text }));
    deepStrictEqual(got.get(bookingNo), expected, `the mails of ${bookingNo}`);
    got.delete(bookingNo);
  }
  deepStrictEqual([...got.keys()], [], "mails of no booking");
}

/** `changes` are the facts that the booking's shipper was sent, as they came. */
export function checkChanges(voyage: Voyage, booking: Booking, changes: object[]) {
  const { voyageNo, planned, moved } = voyage;
  const { bookingNo, boxes, expected } = booking;
  const { freight, demurrage } = expected;
  deepStrictEqual(
    changes,
    [{ voyageNo, etd: planned }, { boxes }, { etd: moved }, { freight }, { demurrage }],
    `the shipper of ${bookingNo} was told ${JSON.stringify(changes)}`,
  );
}
