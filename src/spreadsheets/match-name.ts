/** `Booking No.`, `BOOKING_NO` and `bookingNo` are the same. */
export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, "");
}

/** The one name that someone means by `typed`, if there is just one. */
export function matchName(typed: string, names: readonly string[]): string | undefined {
  if (names.includes(typed)) return typed;
  const plain = plainName(typed);
  const [only, other] = names.filter((name) => plainName(name) === plain);
  return other === undefined ? only : undefined;
}
