import type { Value } from "../../values/value.js";

/**
 * Numbers the keys of a table, from 0. It goes field by field, since to join the values into one text
 * would cost more than the rest of a look-up.
 */
export class KeyNumbers {
  /** For each field: by its value, and then by the number of the fields before it. */
  readonly #fields: { values: Map<Value, number>; prefixes: Map<number, number> }[];

  /** There are at most `rows` keys. */
  constructor(
    fields: number,
    private readonly rows: number,
  ) {
    this.#fields = Array.from({ length: fields }, () => ({
      values: new Map(),
      prefixes: new Map(),
    }));
  }

  add(key: readonly Value[]): number {
    return this.#fields.reduce((before, { values, prefixes }, at) => {
      const value = numberIn(values, key[at]!);
      return at === 0 ? value : numberIn(prefixes, before * this.rows + value);
    }, 0);
  }

  /** Takes a list that begins with a key's values. */
  find(key: readonly Value[]): number | undefined {
    let number: number | undefined = 0;
    for (let at = 0; at < this.#fields.length && number !== undefined; at++) {
      const { values, prefixes } = this.#fields[at]!;
      const value = values.get(key[at]!);
      number = at === 0 || value === undefined ? value : prefixes.get(number * this.rows + value);
    }
    return number;
  }
}

function numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size);
  return numbers.get(key)!;
}
