import { normalText } from "../../values/text.js";
import type { Meter } from "../meter.js";
import { parsePattern, type PatternPart } from "./date-pattern.js";
import { preparing } from "./prepared.js";
import { ZONE_STEPS, zonedAt } from "./zones.js";

const PART_STEPS = 20;

function formatter(hasTime: boolean) {
  const partsOf = preparing<PatternPart[]>(
    (pattern) => parsePattern(pattern, hasTime),
    (parts) => 200 + PART_STEPS * parts.length,
  );
  return (milliseconds: number, pattern: string, zone: string, meter: Meter): string => {
    const parts = partsOf(pattern, meter);
    meter.spend(ZONE_STEPS + PART_STEPS * parts.length);
    const time = zonedAt(milliseconds, zone);
    return normalText(parts.map((part) => (typeof part === "string" ? part : part(time))).join(""));
  };
}

export const formatDate = formatter(false);
export const formatInstant = formatter(true);
