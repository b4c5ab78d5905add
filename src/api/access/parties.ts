/** What a stored file records of its sender's parties. */
export function partiesAsText(parties: readonly string[]): string | null {
  return parties.length > 1 ? JSON.stringify(parties.toSorted()) : (parties[0] ?? null);
}
