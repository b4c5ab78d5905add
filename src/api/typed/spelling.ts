/** GraphQL's names are ASCII, and it keeps those that begin with `__` for itself. */
export function spell(name: string): string {
  return name.replace(/\W/g, escaped).replace(/^_(?=_)/, escaped);
}

function escaped(unit: string): string {
  return `_u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** `AIR_WAYBILL`, `AirWaybill` and `air_waybill` all give `airWaybill`. */
export function camelCase(name: string): string {
  const words = name
    .split(/(?<=[^_])_+(?=[^_])/)
    .map((word) => (word === word.toUpperCase() ? word.toLowerCase() : word));
  return words
    .map(capitalised)
    .join("")
    .replace(/^\p{Lu}+(?=\p{Lu}\p{Ll})|^./u, (start) => start.toLowerCase());
}

export function capitalised(word: string): string {
  return word.replace(/^./u, (first) => first.toUpperCase());
}

/** By the regular rules alone, so that anyone can tell what it will be. */
export function plural(noun: string): string {
  if (/(s|x|z|ch|sh)$/.test(noun)) return `${noun}es`;
  return /[^aeiou]y$/.test(noun) ? `${noun.slice(0, -1)}ies` : `${noun}s`;
}
