// Made-up bookings for dsl/ocean: shippers book, a voyage is delayed, and a container is rolled.
import { clientFor, until } from "./client.mjs";

const DAY_MS = 86_400_000;
const CUT_OFFS = `{ tasks(step: "PAPERS.si.got") { nodes {
  dueAt workflowInstance { processInstance { case { key facts } } }
} } }`;
const KEY = `mutation ($party: String!) {
  createKey(subject: $party, roles: ["SHIPPER"], party: $party) { key }
}`;
const LOAD = `mutation ($rows: JSON!) { loadTable(table: "Tariff", rows: $rows, reason: "This week's rates") { version } }`;

const inDays = (days) => new Date((Math.floor(Date.now() / DAY_MS) + days) * DAY_MS);

async function cutOffs(api) {
  const rows = (await api.ask(CUT_OFFS)).nodes.map(({ dueAt, workflowInstance }) => {
    const { key, facts } = workflowInstance.processInstance.case;
    const containers = facts.boxes.map(({ number }) => number).join(", ");
    const { customer, voyageNo: voyage } = facts;
    return [key[0], { customer, voyage, containers, "SI cut-off": dueAt.slice(0, 10) }];
  });
  return Object.fromEntries(rows.reverse());
}

/** Gives the key of one shipper's portal. */
export async function bookOcean(app) {
  const api = clientFor(app);
  const rate = (size, usd) => ({ lane: "SGN-LAX", size, validFrom: "2020-01-01", usd });
  await api.ask(LOAD, { rows: [rate("D20", 1800), rate("D40", 2400)] });
  const keys = [];
  for (const [bookingNo, party, voyageNo, days, boxes] of [
    ["OC1", "Delta Rice", "042W", 10, ["CSQU3054383", "TEXU3070079"]],
    ["OC2", "Lotus Furniture", "042W", 10, ["MSKU9070323"]],
    ["OC3", "Delta Rice", "043W", 24, []],
  ]) {
    const { key } = await api.ask(KEY, { party });
    keys.push(key);
    const request = { bookingNo, lane: "SGN-LAX", voyageNo, etd: inDays(days) };
    await clientFor({ ...app, key }).publish("Requested", request);
    await api.publish("Packed", {
      bookingNo,
      boxes: boxes.map((number) => ({ number, size: "D40" })),
    });
  }
  console.log("\nWaybill is also running dsl/ocean, where two shippers have booked:");
  console.table(await cutOffs(api));

  await api.publish("VoyageMoved", { voyage: "042W", etd: inDays(15) });
  await api.publish("Rolled", { bookingNo: "OC1", container: "TEXU3070079", toBookingNo: "OC3" });
  await until(async () => (await cutOffs(api)).OC3.containers !== "");
  console.log("Voyage 042W is five days late, and one container is rolled to 043W:");
  console.table(await cutOffs(api));

  const gateIn = { container: "MSKU9070323", equipmentEventTypeCode: "GTIN" };
  await api.publish("EquipmentEvent", { ...gateIn, eventDateTime: new Date() });
  for (const kind of ["SI", "VGM"]) await api.publish("Document", { bookingNo: "OC2", kind });
  const { candidate } = await api.awaitReview("OC2", "checked");
  console.log(`OC2 has its papers and its container in. The tariff prices it at USD ${candidate}.`);
  return keys[0];
}
