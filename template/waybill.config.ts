// Only types are imported, so this file also runs where `waybill` is not installed.
import type { Config } from "waybill";
// After changing a skill or a tool, run: waybill types > waybill.types.ts
import type { Pack } from "./waybill.types.js";

const CENTS_PER_KG = 250;

export default {
  handlers: {
    // Values come and go as JSON, in which a Decimal is a string. A throw has the task tried again.
    PriceOrder: ({ weightKg }) => ((weightKg * CENTS_PER_KG) / 100).toFixed(2),
  },
} satisfies Config<Pack>;
