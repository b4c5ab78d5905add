// `waybill check` of the shipment pack, and of 20,000 lines made of renamed copies of it.
import { copiesOfPack, linesOf, PACK, PACK_LINES as lines } from "./copies.mjs";
import { timeCheck, timeCheckOfTexts } from "./time-check.mjs";

const copies = copiesOfPack(20_000);

console.log(JSON.stringify({ check: "dsl/shipment", lines, ms: timeCheck(PACK) }));
console.log(
  JSON.stringify({
    check: "copies of it",
    lines: linesOf(copies),
    ms: timeCheckOfTexts(copies),
  }),
);
