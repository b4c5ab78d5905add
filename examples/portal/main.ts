// Lists a shipper's bookings, and then prints what happens to them until it is stopped.
import { WebSocket } from "ws";
import { openPortal } from "./portal.js";

const { WAYBILL_URL: url, WAYBILL_KEY: key } = process.env;
if (!url || !key) {
  console.error("Set WAYBILL_URL, and WAYBILL_KEY to a key with the role SHIPPER and a party.");
  process.exit(2);
}

// Node.js 20 has none of its own, and Apollo Client looks for it there.
Object.assign(globalThis, { WebSocket });

const portal = openPortal({ url, token: () => key });
const { bookings, cursor } = await portal.load();
console.table(bookings, ["bookingNo", "cutOff", "containerCount"]);
await portal
  .timeline(cursor)
  .forEach(({ caseKey, kind, data }) => console.log(caseKey?.join(), kind, JSON.stringify(data)));
