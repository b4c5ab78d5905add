import { declareSize } from "./size-of.js";
import type { Value } from "./value.js";

/** A large value that stays in the database, because its case does not fit in memory. */
export interface LeftOut {
  readonly bytes: number;
  /** Throws the error that tells the caller to load it. */
  read(): never;
  /** What a write stores for the moment. The database then puts the value in its place. */
  marker(): string;
}

/** No fault of a program or of its data, so nothing but the caller of the kernel may catch it. */
export class ValueNotLoaded extends Error {
  constructor(
    readonly value: string,
    readonly bytes: number,
  ) {
    super("A large value of the case was left in the database");
  }
}

const leftOut = new WeakMap<object, LeftOut>();

/** Stands for the value. It can be measured, moved and written. Any look inside calls `read`. */
export function standIn(value: LeftOut): Value {
  const read = () => value.read();
  const proxy = new Proxy(
    {},
    {
      get: (_, name) => (name === "toJSON" ? () => value.marker() : read()),
      has: read,
      ownKeys: read,
      getOwnPropertyDescriptor: read,
    },
  );
  leftOut.set(proxy, value);
  declareSize(proxy, value.bytes);
  return proxy;
}

export function isLeftOut(value: unknown): boolean {
  return typeof value === "object" && value !== null && leftOut.has(value);
}

/** For a value that is about to be used: one that was left out may be a text, or end up in a list. */
export function loaded<Given>(value: Given): Given {
  if (typeof value === "object" && value !== null) leftOut.get(value)?.read();
  return value;
}
