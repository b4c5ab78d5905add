import { strictEqual } from "node:assert";
import type { Booking, Voyage } from "./voyage.js";

export interface Message {
  message: string;
  payload: object;
  /** The same each time, so the message is safe to repeat. */
  id: string;
  /** The shipper that sends it, if the forwarder does not. */
  party?: string;
}

export interface OpenReview {
  id: string;
  version: number;
  candidate: string;
}

/** An engine, as the world outside sees it. */
export interface Desk {
  publish(message: Message): Promise<unknown>;
  /** Waits until the voyage's bookings will act on its move before any later message. */
  moved(voyage: Voyage): Promise<unknown>;
  /** Waits for the check of the booking's freight. */
  review(booking: Booking): Promise<OpenReview>;
  approve(review: OpenReview): Promise<unknown>;
}

/** Does all that shippers, the depot, the carrier and the pricing clerk do for one voyage. */
export async function driveVoyage(desk: Desk, voyage: Voyage) {
  const { voyageNo, moved, bookings } = voyage;
  await Promise.all(bookings.map((booking) => book(desk, voyage, booking)));
  const payload = { voyage: voyageNo, etd: moved };
  await desk.publish({ message: "VoyageMoved", payload, id: "moved" });
  await desk.moved(voyage);
  await Promise.all(bookings.map((booking) => ship(desk, booking)));
}

export function requestOf({ voyageNo, planned: etd }: Voyage, booking: Booking): Message {
  const { bookingNo, customer: party, email, lane } = booking;
  const payload = { bookingNo, email, lane, voyageNo, etd };
  return { message: "Requested", payload, id: "request", party };
}

export function packingOf({ bookingNo, boxes }: Booking): Message {
  return { message: "Packed", payload: { bookingNo, boxes }, id: "packed" };
}

async function book(desk: Desk, voyage: Voyage, booking: Booking) {
  await desk.publish(requestOf(voyage, booking));
  await desk.publish(packingOf(booking));
}

async function ship(desk: Desk, booking: Booking) {
  const { bookingNo, customer: party, boxes } = booking;
  async function report(code: string, eventDateTime: string) {
    for (const { number: container } of boxes) {
      const payload = { container, equipmentEventTypeCode: code, eventDateTime };
      await desk.publish({ message: "EquipmentEvent", payload, id: code });
    }
  }

  for (const kind of ["SI", "VGM"]) {
    await desk.publish({ message: "Document", payload: { bookingNo, kind }, id: kind, party });
  }
  await report("GTIN", booking.gatedInAt);
  const review = await desk.review(booking);
  strictEqual(review.candidate, booking.expected.freight, `the freight of ${bookingNo}`);
  await desk.approve(review);
  await report("LOAD", booking.loadedAt);
}
