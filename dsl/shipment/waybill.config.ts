import type { Config } from "waybill";
import type { Pack } from "./waybill.types.js";

/** In dong, for each container. */
const FREIGHT = 4_500_000n;
const HAULAGE = new Map([
  ["north", 1_200_000n],
  ["harbour", 950_000n],
  ["delta", 1_050_000n],
]);

/** As people type them: `CSQU3054383`, `csqu 305438 3`, `CSQU-305438-3`. */
const CONTAINER_NO = /\b([A-Z]{3}[UJZ])[ -]?(\d{6})[ -]?(\d)\b/g;
/** `seal 123456`, `Seal no. AB-1234`, `chì: 123456`. */
const SEAL_NO = /(?<!\p{L})(?:SEAL|CHÌ)(?:\s+(?:NO|NUMBER)\b\.?)?[\s:#]*([A-Z-]*\d[A-Z\d-]*)/gu;

function numbersIn(caption: string, pattern: RegExp): string[] {
  const matches = caption.normalize().toUpperCase().matchAll(pattern);
  return [...new Set(Array.from(matches, ([, ...groups]) => groups.join("")))];
}

export default {
  handlers: {
    PriceBooking: ({ bookingNo, containerCount }) => ({
      invoiceNo: `INV-${bookingNo}`,
      amount: String(FREIGHT * BigInt(containerCount)),
    }),

    /** Declines unless the caption has both numbers, and the model then reads the photos. */
    ReadContSeal({ caption }) {
      const seen = numbersIn(caption, CONTAINER_NO);
      const seals = numbersIn(caption, SEAL_NO);
      const [containerNo, sealNo] = [seen[0], seals[0]];
      if (containerNo === undefined || sealNo === undefined) return undefined;
      const container = { containerNo, sealNo };
      return { container, seen, confidence: seals.length === 1 ? "1" : "0.5" };
    },

    DraftBill: (bill) => ({
      number: `BL-${bill.bookingNo}`,
      shipper: bill.shipper,
      containers: bill.containers,
    }),

    AskQuote({ haulier, containerCount }) {
      const rate = HAULAGE.get(haulier);
      if (rate === undefined) {
        const error = new Error(`there is no rate for ${haulier}`);
        throw Object.assign(error, { code: "NO_RATE", retryable: false });
      }
      return { haulier, price: String(rate * BigInt(containerCount)) };
    },

    // A trip is named for the task's idempotency key, so an attempt that is repeated books no other.
    BookTruck({ haulier, containerNo }, task) {
      const tripNo = `TRIP-${task.idempotencyKey.slice(0, 8).toUpperCase()}`;
      task.log(`${haulier} takes ${containerNo} on ${tripNo}`);
      return { tripNo };
    },

    ReleaseTruck({ tripNo }, task) {
      task.log(`${tripNo} is released`);
    },
  },

  // With no model, an album whose caption lacks the numbers goes to a person. To have one read it:
  // models: { vision: { baseUrl: "http://127.0.0.1:8080/v1", model: "qwen2.5-vl" } },
} satisfies Config<Pack>;
