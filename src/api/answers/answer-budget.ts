import { jsonBytes } from "../../values/json-bytes.js";
import { type Limits, limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { Principal } from "../access/access.js";
import { limitExceeded } from "../limit-exceeded.js";
import type { AnswerMemory } from "./answer-memory.js";

/** Any answer may read this much, however busy the process is. */
const FREE_BYTES = 16 * 1024;
/** An answer that reads more than this is large, and needs a turn. */
const SMALL_BYTES = 1024 * 1024;

/** For an item of a subscription: how it is held back while its client is not reading. */
export interface Backpressure {
  /** Whether the item may grow by so many bytes now. */
  tryGrow(bytes: number): boolean;
  /** Settles when the earlier items of its stream have been sent. */
  awaitFirst(): Promise<void>;
  /** Settles when the item may become large. */
  awaitLarge(): Promise<void>;
}

/** How much a read of large rows may bring. */
export interface ReadAllowance {
  /** It stops at the row that passes this. */
  readonly wanted: number;
  /** No row that passes this may be sent. */
  readonly most: number;
}

/** Counts the bytes that one answer reads from the database, and holds its share of the memory. */
export class AnswerBudget {
  private readBytes = 0;
  private sharedBytes = 0;
  private hasTurn = false;
  private hasEnded = false;
  private turn: Promise<void> | undefined;
  private lastLargeRead: Promise<unknown> | undefined;

  constructor(
    private readonly memory: AnswerMemory,
    private readonly principal: Principal,
    private readonly limits: Limits,
    private readonly backpressure?: Backpressure,
  ) {}

  /** Counts rows that have been read. If it says false, drop them, and read again after `awaitTurn`. */
  tryKeep(bytes: number): boolean {
    const total = this.readBytes + bytes;
    if (total > this.limits.answerBytes) throw answerTooLarge(this.limits);
    if (!this.hasTurn && total > FREE_BYTES && !this.tryShare(bytes)) {
      if (!this.backpressure) void this.awaitTurn().catch(() => {});
      if (!this.hasTurn) return false;
    }
    this.readBytes = total;
    return true;
  }

  awaitTurn(): Promise<void> {
    // A subscription waits for as long as it takes, since its client cannot simply ask again.
    return (this.turn ??= this.backpressure
      ? this.backpressure.awaitLarge().then(() => this.askForTurn())
      : this.askForTurn(this.limits.turnSeconds * 1000));
  }

  /**
   * A page takes up to a quarter of the limit, and all pages together half. That leaves room for the
   * one row that each later page must have.
   */
  get pageBytes(): number {
    const { answerBytes } = this.limits;
    return Math.ceil(Math.max(1, Math.min(answerBytes / 4, answerBytes / 2 - this.readBytes)));
  }

  /** Large reads go one after another. */
  readLarge<Result>(read: (allowance: ReadAllowance) => Promise<Result>): Promise<Result> {
    const { answerBytes } = this.limits;
    const reading = (this.lastLargeRead ?? this.awaitTurn()).then(async () => {
      if (this.hasEnded) throw callerLeft();
      const result = await read({ wanted: this.pageBytes, most: answerBytes - this.readBytes });
      this.tryKeep(jsonBytes(result));
      return result;
    });
    // One failure fails the later reads too, so an answer that is too large stops reading.
    this.lastLargeRead = reading.then(() => undefined);
    this.lastLargeRead.catch(() => {});
    return reading;
  }

  awaitEarlierItems(): Promise<void> | undefined {
    return this.backpressure?.awaitFirst();
  }

  /** The answer has been sent, or nobody waits for it. */
  end(): void {
    this.hasEnded = true;
    this.memory.unshare(this.sharedBytes);
    this.sharedBytes = 0;
    if (!this.hasTurn) return;
    this.hasTurn = false;
    this.memory.endTurn(this.principal);
  }

  get isLarge(): boolean {
    return this.hasTurn;
  }

  private tryShare(bytes: number): boolean {
    if (this.hasEnded || this.readBytes + bytes > SMALL_BYTES) return false;
    if (this.backpressure?.tryGrow(bytes) === false || !this.memory.tryShare(bytes)) return false;
    this.sharedBytes += bytes;
    return true;
  }

  private askForTurn(waitMs?: number): Promise<void> {
    return new Promise((resolve, reject) => {
      let isOverdue = false;
      const giveUp = () => {
        isOverdue = true;
        reject(tooBusy(this.limits));
      };
      const timer = waitMs === undefined ? undefined : setTimeout(giveUp, waitMs);
      this.memory.askForTurn(this.principal, () => {
        clearTimeout(timer);
        this.hasTurn = !this.hasEnded && !isOverdue;
        if (this.hasTurn) resolve();
        else reject(callerLeft());
        return this.hasTurn;
      });
    });
  }
}

export function answerTooLarge(limits: Limits): Refusal {
  return limitExceeded(limits, "answerBytes", "bytes in one answer: ask for less at once");
}

/** Aliases can repeat a value any number of times, so what is shown is measured too. */
export function isTooLargeToSend(data: unknown, { answerBytes }: Limits): boolean {
  return jsonBytes(data, answerBytes) > answerBytes;
}

function tooBusy({ turnSeconds }: Limits): Refusal {
  const limit = `${limitName("turnSeconds")} is ${turnSeconds}`;
  return new Refusal(
    "UNAVAILABLE",
    `Too many large answers are being made (${limit}). Try again soon.`,
  );
}

function callerLeft(): Refusal {
  return new Refusal("UNAVAILABLE", "the connection has closed");
}
