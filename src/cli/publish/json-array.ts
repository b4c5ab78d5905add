import type { Line } from "./lines.js";

/** An item, or what is wrong with the array at that place. */
export type ArrayItem = Line | { number: number; fault: string };

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,[]{}');
const SPACE = 0x20;
const ITEMS_AT_ONCE = 25_000;
/** How far the first item is looked for. */
const START_BYTES = 64 * 1024;

/** Whether the input is an array of objects, and the whole input again. A CSV title may have `[`. */
export async function peekArray(chunks: AsyncIterable<Buffer>) {
  const iterator = chunks[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  const text = () => start.toString("latin1", 0, START_BYTES).replace(/^\xef\xbb?\xbf?/, "");
  while (start.length < START_BYTES && /^\s*(?:\[\s*)?$/.test(text())) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* all(): AsyncGenerator<Buffer> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { isArray: /^\s*\[\s*[{\]]/.test(text()), chunks: all() };
}

/**
 * Cuts a JSON array into its items as it arrives, holding no more than `maxBytes` of one. Each is
 * then parsed by itself, so a bad item is refused alone, and a long number keeps its digits.
 */
export async function* splitItems(
  chunks: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<ArrayItem[]> {
  let number = 0;
  let parts: Buffer[] = [];
  let length = 0;
  let depth = 0;
  let state: "between" | "text" | "escape" = "between";

  function append(part: Buffer): void {
    length += part.length;
    if (length <= maxBytes) parts.push(part);
  }

  for await (const chunk of chunks) {
    const items: ArrayItem[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (state === "escape") state = "text";
      else if (state === "text") {
        if (byte === BACKSLASH) state = "escape";
        else if (byte === QUOTE) state = "between";
      } else if (depth === 0) {
        if (byte === OPEN_LIST) [depth, start] = [1, at + 1];
        else if (number > 0 && byte > SPACE) {
          const fault = "there is more text after the end of the array, and it was not read";
          return yield [...items, { number: number + 1, fault }];
        }
      } else if (depth === 1 && (byte === COMMA || byte === CLOSE_LIST)) {
        append(chunk.subarray(start, at));
        items.push({
          number: ++number,
          bytes: length > maxBytes ? undefined : Buffer.concat(parts),
        });
        [parts, length, start] = [[], 0, at + 1];
        if (byte === CLOSE_LIST) depth = 0;
        if (items.length === ITEMS_AT_ONCE) yield items.splice(0);
      } else if (byte === QUOTE) state = "text";
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
      else if (depth > 1 && (byte === CLOSE_LIST || byte === CLOSE_OBJECT)) depth--;
    }
    if (depth > 0) append(chunk.subarray(start));
    yield items;
  }
  const fault =
    "the array has no end: the file is cut short, or a quote or a bracket is missing here";
  if (depth > 0) yield [{ number: number + 1, fault }];
}
