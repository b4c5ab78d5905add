// Made-up bookings for dsl/shipment, each brought to a different state through the API.
import { readFile } from "node:fs/promises";

/** The one that is left for a newcomer. Its photos, which are drawings, show this container. */
export const YOURS = { bookingNo: "BK1001", containerNo: "CSQU3054383", sealNo: "VN482917" };

const HOUR_MS = 3_600_000;
const FREIGHT = "4500000";
const APPROVE = { decision: "APPROVE" };

export async function book(api) {
  const drafter = await api.colleague("drafter", "DOCUMENTATION");
  const signer = await api.colleague("signer", "DOCUMENTATION");
  const photo = async (name) => api.store(await readFile(new URL(name, import.meta.url)));
  const photos = [await photo("seal.jpg"), await photo("door.jpg")];
  const { containerNo } = YOURS;

  const confirm = (bookingNo, customer, hours = 120) =>
    api.publish("BookingConfirmed", {
      bookingNo,
      customer,
      customerThread: `chat-${bookingNo}`,
      terms: "CREDIT",
      containerCount: 1,
      cutOff: new Date(Date.now() + hours * HOUR_MS),
    });
  const photograph = (bookingNo, caption = `${containerNo} seal ${YOURS.sealNo}`) =>
    api.publish("AlbumMatched", { bookingNo, submissionId: `A-${bookingNo}`, photos, caption });
  const gateIn = (bookingNo) => api.publish("GateIn", { bookingNo, containerNo });
  const pay = (bookingNo) =>
    api.publish("PaymentReceived", { bookingNo, invoiceNo: `INV-${bookingNo}`, amount: FREIGHT });
  async function checkBill(bookingNo, verdict = APPROVE) {
    await drafter.decide(await api.awaitReview(bookingNo, "prepared"), APPROVE);
    await signer.decide(await api.awaitReview(bookingNo, "signed"), verdict);
  }
  async function dispatch(bookingNo, customer) {
    await confirm(bookingNo, customer);
    await photograph(bookingNo);
    await checkBill(bookingNo);
  }

  // Two seals in the caption make the reading doubtful. The rest is done, and waits for the review.
  await confirm(YOURS.bookingNo, "An Phát Garments");
  await photograph(YOURS.bookingNo, `${containerNo} seal VN482971, or seal VN482917?`);
  await api.awaitReview(YOURS.bookingNo, "checked");
  await pay(YOURS.bookingNo);
  await gateIn(YOURS.bookingNo);

  await confirm("BK1002", "Delta Rice");
  await confirm("BK1003", "Highland Coffee", -2);
  await confirm("BK1004", "Harbour Ceramics");
  await api.publish("BookingCancelled", { bookingNo: "BK1004" });

  await confirm("BK1005", "Lotus Furniture");
  await photograph("BK1005");
  for (const reason of ["wrong shipper", "wrong weight", "wrong port"]) {
    await checkBill("BK1005", { decision: "REJECT", reason });
  }

  await dispatch("BK1006", "Coastal Seafood");
  for (const [bookingNo, customer] of [
    ["BK1007", "Delta Rice"],
    ["BK1008", "An Phát Garments"],
  ]) {
    await dispatch(bookingNo, customer);
    await gateIn(bookingNo);
    await pay(bookingNo);
  }

  // An album that names no booking, which a person must place.
  await api.publish("AlbumPosted", { submissionId: "A-2041", photos, caption: "loaded, all fine" });
  return { drafter };
}
