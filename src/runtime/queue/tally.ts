/** Counts by name, which hold no entry for a name whose count is back at zero. */
export class Tally {
  total = 0;
  private readonly counts = new Map<string, number>();

  of(name: string): number {
    return this.counts.get(name) ?? 0;
  }

  add(name: string, amount: number): void {
    const count = this.of(name) + amount;
    if (count === 0) this.counts.delete(name);
    else this.counts.set(name, count);
    this.total += amount;
  }
}
