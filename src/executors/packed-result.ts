import { sizeOf } from "../values/size-of.js";
import type { Value } from "../values/value.js";

const PACKED_FROM_BYTES = 16 * 1024;

/** A large result, kept outside the heap: attempts can end much faster than they can be stored. */
export class PackedResult {
  private readonly json: Buffer;

  constructor(result: Value) {
    this.json = Buffer.from(JSON.stringify(result));
  }

  get bytes(): number {
    return this.json.length;
  }

  unpack(): Value {
    return JSON.parse(this.json.toString()) as Value;
  }
}

export function packIfLarge(result: Value): Value | PackedResult {
  return sizeOf(result) < PACKED_FROM_BYTES ? result : new PackedResult(result);
}
