/**
 * A map for entries that come and go at every step. As a `Map` churns, V8 moves it to new tables and
 * leaves the entries in the old ones, from which the garbage collector then promotes all that they
 * reach. Here a value is held through a box, which is emptied when it is deleted.
 */
export class ShortLivedMap<Value> {
  private readonly boxes = new Map<string, { value: Value | undefined }>();

  get size(): number {
    return this.boxes.size;
  }

  get(key: string): Value | undefined {
    return this.boxes.get(key)?.value;
  }

  add(key: string, value: Value): void {
    this.boxes.set(key, { value });
  }

  delete(key: string): void {
    const box = this.boxes.get(key);
    if (box) box.value = undefined;
    this.boxes.delete(key);
  }

  values(): Value[] {
    return Array.from(this.boxes.values(), ({ value }) => value as Value);
  }
}
