import { uptime } from "node:os";
import type { Time } from "../kernel/rows.js";
import { CLOCK_SKEW_MS } from "../kernel/transition/transition.js";

/** How long the database's clock must keep to a jump before it is followed. */
const JUMP_BELIEVED_AFTER_MS = 10_000;

/**
 * The database's clock, carried forward by this machine's monotonic one. A timer that has fired
 * cannot be taken back, so a jump is not followed at once. A return from a jump ahead is, since it
 * fires nothing.
 */
export class Clock {
  private offset = -Infinity;
  /** When the machine started, by the database's clock. Unlike `offset`, a suspend leaves it be. */
  private bootTime: Time | undefined;
  private bootTimeBeforeJump = NaN;
  private jump: { readonly bootTime: Time; readonly seenAt: number } | undefined;

  constructor(
    private readonly onJump: (jumpMs: number) => void = () => {},
    private readonly jumpBelievedAfterMs = JUMP_BELIEVED_AFTER_MS,
  ) {}

  now(): Time {
    return Math.floor(performance.now() + this.offset);
  }

  /**
   * The database read `time` at some moment since `askedAt`, which bounds the offset. It moves no
   * further than those bounds demand, so a slow answer does not set the clock back.
   */
  correct(time: Time, askedAt: number): void {
    if (!this.believes(time - uptime() * 1000, performance.now() - askedAt)) return;
    const least = time - performance.now();
    const most = time + 1 - askedAt;
    if (this.offset < least || this.offset > most) this.offset = least;
  }

  private believes(bootTime: Time, answerMs: number): boolean {
    const isNear = (other: Time) => Math.abs(bootTime - other) <= CLOCK_SKEW_MS + answerMs;
    if (isNear(this.bootTimeBeforeJump) && bootTime < this.bootTime!) {
      this.bootTimeBeforeJump = NaN;
    } else if (this.bootTime !== undefined && !isNear(this.bootTime)) {
      if (!this.jump || !isNear(this.jump.bootTime)) {
        this.onJump(Math.round(bootTime - this.bootTime));
        this.jump = { bootTime, seenAt: performance.now() };
      }
      if (performance.now() - this.jump.seenAt < this.jumpBelievedAfterMs) return false;
      this.bootTimeBeforeJump = this.bootTime;
    }
    this.jump = undefined;
    if (answerMs < CLOCK_SKEW_MS) this.bootTime = bootTime;
    return true;
  }
}
