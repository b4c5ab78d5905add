import type { Room } from "../../runtime/feed/subscription.js";
import { Refusal } from "../../values/refusal.js";
import type { Backpressure } from "./answer-budget.js";
import { ByteWindow } from "../../runtime/byte-window.js";

/** What all the subscriptions of one socket may have begun and not yet sent. */
const WINDOW_BYTES = 1024 * 1024;
/** An item uses about this much, apart from its values. */
const ITEM_BYTES = 4096;

/** What the subscriptions of one socket share. */
export class SocketFlow {
  readonly bytes = new ByteWindow(WINDOW_BYTES);
  /** One item at a time may read large rows. */
  readonly largeItems = new ByteWindow(1);
}

/** One subscription's use of its socket's windows. Its items are sent in the order they began. */
export class StreamFlow implements Room {
  /** What the feed has reserved for the next item. */
  private reserved = 0;
  private readonly items: ItemFlow[] = [];
  private isClosed = false;
  private onAllSent: (() => void) | undefined;

  constructor(private readonly socket: SocketFlow) {}

  reserve(bytes: number): Promise<void> | undefined {
    if (this.reserved > 0) return undefined;
    const amount = ITEM_BYTES + bytes;
    const entered = () => {
      this.reserved = amount;
      if (this.isClosed) this.cancel();
    };
    const waiting = this.socket.bytes.enter(amount);
    if (!waiting) entered();
    return waiting?.then(entered);
  }

  cancel(): void {
    const { reserved } = this;
    this.reserved = 0;
    this.socket.bytes.leave(reserved);
  }

  /** Undefined if all its items have been sent. Otherwise it settles when they have. */
  awaitSent(): Promise<void> | undefined {
    if (this.items.length === 0) return undefined;
    return new Promise((resolve) => (this.onAllSent = resolve));
  }

  /** The item takes over what `reserve` got. */
  begin(): Backpressure {
    const item = new ItemFlow(this.socket, this.reserved);
    this.reserved = 0;
    if (this.isClosed) item.end();
    else if (this.items.push(item) === 1) item.becomeFirst();
    return item;
  }

  /** The oldest item has been sent. */
  sent(): void {
    this.items.shift()?.end();
    if (this.items[0]) this.items[0].becomeFirst();
    else this.onAllSent?.();
  }

  close(): void {
    this.isClosed = true;
    this.cancel();
    for (const item of this.items.splice(0)) item.end();
    this.onAllSent?.();
  }
}

class ItemFlow implements Backpressure {
  private isFirst = false;
  private first: Promise<void> | undefined;
  private onFirst: (() => void) | undefined;
  private isLarge = false;
  private hasEnded = false;

  constructor(
    private readonly socket: SocketFlow,
    private bytes: number,
  ) {}

  tryGrow(bytes: number): boolean {
    if (this.hasEnded || !this.socket.bytes.tryEnter(bytes)) return false;
    this.bytes += bytes;
    return true;
  }

  async awaitFirst(): Promise<void> {
    if (!this.isFirst) await (this.first ??= new Promise((resolve) => (this.onFirst = resolve)));
  }

  /** Only a stream's first item may be large, or it could wait for one that waits for it. */
  async awaitLarge(): Promise<void> {
    await this.awaitFirst();
    await this.socket.largeItems.enter(1);
    this.isLarge = true;
    if (!this.hasEnded) return;
    this.end();
    throw new Refusal("UNAVAILABLE", "the subscription has ended");
  }

  becomeFirst(): void {
    this.isFirst = true;
    this.onFirst?.();
  }

  end(): void {
    const { bytes, isLarge } = this;
    this.hasEnded = true;
    this.bytes = 0;
    this.isLarge = false;
    this.becomeFirst();
    this.socket.bytes.leave(bytes);
    if (isLarge) this.socket.largeItems.leave(1);
  }
}
