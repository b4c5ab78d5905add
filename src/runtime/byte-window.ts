/** Lets in holders, first come first served, while those inside hold less than its size. */
export class ByteWindow {
  private held = 0;
  private readonly waiting = new Set<{ readonly amount: number; readonly admit: () => void }>();

  constructor(private readonly size: number) {}

  get isEmpty(): boolean {
    return this.held === 0;
  }

  /** Undefined if there is no need to wait. One holder may be larger than the window. */
  enter(amount: number): Promise<void> | undefined {
    if (this.tryEnter(amount)) return undefined;
    return new Promise((admit) => this.waiting.add({ amount, admit }));
  }

  tryEnter(amount: number): boolean {
    if (this.held >= this.size) return false;
    this.held += amount;
    return true;
  }

  leave(amount: number): void {
    this.held -= amount;
    for (const waiter of this.waiting) {
      if (!this.tryEnter(waiter.amount)) return;
      this.waiting.delete(waiter);
      waiter.admit();
    }
  }
}
