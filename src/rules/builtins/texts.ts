import { BEYOND_ASCII, normalText } from "../../values/text.js";
import type { Meter } from "../meter.js";

const STEPS_PER_PART = 4;

/** A few short parts and a long separator can make a huge text, so its size is checked first. */
export function join(parts: readonly string[], separator: string, meter: Meter): string {
  meter.spend(parts.length);
  const length = parts.reduce((sum, part) => sum + part.length + separator.length, 0);
  meter.willMake(length - separator.length);
  // A part may begin with a mark that belongs on the letter before it.
  return normalText(meter.read(parts.join(separator)));
}

/** An empty separator gives the characters. */
export function split(text: string, separator: string, meter: Meter): string[] {
  if (separator === "") {
    meter.spend(STEPS_PER_PART * text.length);
    return meter.made(Array.from(text));
  }
  for (let at = 0; (at = text.indexOf(separator, at)) >= 0; at += separator.length) {
    meter.spend(STEPS_PER_PART);
  }
  return meter.made(text.split(separator));
}

export function replace(text: string, old: string, replacement: string, meter: Meter): string {
  return old === "" ? text : join(split(text, old, meter), replacement, meter);
}

/** In code points, as PostgreSQL counts. */
export function lengthOf(text: string, meter: Meter): number {
  return walk(text, 0, Infinity, meter).count;
}

/** A place outside the text counts as the nearer end. */
export function substring(text: string, from: number, to: number, meter: Meter): string {
  const first = Math.max(from, 0);
  const start = walk(text, 0, first, meter).offset;
  return text.slice(start, walk(text, start, Math.max(to - first, 0), meter).offset);
}

/** Goes over at most so many code points. Offsets are in UTF-16 units. */
function walk(text: string, start: number, most: number, meter: Meter) {
  if (!BEYOND_ASCII.test(text)) {
    const count = Math.min(most, text.length - start);
    return { count, offset: start + count };
  }
  let [count, offset] = [0, start];
  for (; count < most && offset < text.length; count++) {
    offset += text.codePointAt(offset)! > 0xffff ? 2 : 1;
  }
  meter.spend(count / 4);
  return { count, offset };
}
