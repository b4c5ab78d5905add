/**
 * About how long the JSON of some data is. It stops counting once it has passed `most`. Unlike
 * `sizeOf` it remembers nothing, so it suits data that may change or is measured only once.
 */
export function jsonBytes(data: unknown, most = Infinity): number {
  if (typeof data === "string") return data.length + 3;
  if (typeof data !== "object" || data === null) return 6;
  let bytes = 2;
  if (Array.isArray(data)) {
    for (let index = 0; index < data.length && bytes <= most; index++) {
      bytes += jsonBytes(data[index], most - bytes);
    }
    return bytes;
  }
  for (const name in data) {
    if (bytes > most) break;
    bytes += name.length + 3 + jsonBytes((data as Record<string, unknown>)[name], most - bytes);
  }
  return bytes;
}
