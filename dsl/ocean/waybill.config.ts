import type { Config } from "waybill";
import type { Pack } from "./waybill.types.js";

/** The part of an equipment event in Track & Trace 2.2 that the pack uses. */
interface EquipmentEvent {
  equipmentReference: string;
  equipmentEventTypeCode: string;
  eventClassifierCode: string;
  eventDateTime: string;
}

export default {
  handlers: {
    // These two stand in for the terminal's booking system. A repeated attempt gets the same slot.
    ReserveSlot: (_, task) => `SLOT-${task.idempotencyKey.slice(0, 8)}`,
    ReleaseSlot: ({ slot }, task) => task.log(`${slot} is free again`),

    /** With no CARRIER_URL, there is no carrier to ask. */
    async AskCarrier({ bookingNo }, { signal }) {
      const carrier = process.env["CARRIER_URL"];
      if (!carrier) return [];
      const query = new URLSearchParams({
        eventType: "EQUIPMENT",
        carrierBookingReference: bookingNo,
      });
      const answer = await fetch(`${carrier}/v2/events?${query}`, { signal });
      if (!answer.ok) throw new Error(`the carrier answered ${answer.status}`);
      const events = (await answer.json()) as EquipmentEvent[];
      return events
        .filter(({ eventClassifierCode }) => eventClassifierCode === "ACT")
        .map((event) => ({
          container: event.equipmentReference,
          code: event.equipmentEventTypeCode,
          at: event.eventDateTime,
        }));
    },
  },

  channels: {
    // Each list has a field's place in Track & Trace 2.2, and then in 3.0.
    CARRIER_EVENTS: {
      connector: "http",
      settings: {
        webhookSecret: "carrier",
        webhookAuth: "bearer",
        typePath: ["eventType", "eventClassification.eventTypeCode"],
        publish: {
          EQUIPMENT: {
            message: "EquipmentEvent",
            fields: {
              container: ["equipmentReference", "equipmentDetails.equipmentReference"],
              equipmentEventTypeCode: [
                "equipmentEventTypeCode",
                "eventClassification.equipmentEventTypeCode",
              ],
              eventClassifierCode: [
                "eventClassifierCode",
                "eventClassification.eventClassifierCode",
              ],
              eventDateTime: "eventDateTime",
            },
          },
        },
      },
    },
  },
} satisfies Config<Pack>;
