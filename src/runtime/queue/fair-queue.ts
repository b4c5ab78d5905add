interface Turn<Item> {
  readonly tenant: string;
  items: (Item | undefined)[];
  next: number;
}

/** First in, first out for each tenant, with the tenants taking turns. */
export class FairQueue<Item> {
  size = 0;
  private readonly byTenant = new Map<string, Turn<Item>>();
  private readonly turns: Turn<Item>[] = [];

  push(tenant: string, item: Item): void {
    let turn = this.byTenant.get(tenant);
    if (!turn) {
      turn = { tenant, items: [], next: 0 };
      this.byTenant.set(tenant, turn);
      this.turns.push(turn);
    }
    turn.items.push(item);
    this.size++;
  }

  /** The next item of the next tenant that `admits` lets through. */
  shift(admits?: (tenant: string) => boolean): Item | undefined {
    const place = admits ? this.turns.findIndex(({ tenant }) => admits(tenant)) : 0;
    const turn = this.turns[place];
    if (!turn) return undefined;
    this.turns.splice(place, 1);
    const item = turn.items[turn.next];
    // An item may hold much memory, and must not be kept until the list is next cut.
    turn.items[turn.next++] = undefined;
    this.size--;
    if (turn.next === turn.items.length) {
      this.byTenant.delete(turn.tenant);
      return item;
    }
    if (turn.next * 2 >= turn.items.length) {
      turn.items = turn.items.slice(turn.next);
      turn.next = 0;
    }
    this.turns.push(turn);
    return item;
  }
}
