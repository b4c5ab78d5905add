/** A count for each name. A name is forgotten when its count returns to zero. */
export class CountsByName {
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
