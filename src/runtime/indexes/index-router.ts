import type { Command, Publish } from "../../kernel/commands.js";
import { StaleFinding, VALUE_CASE } from "../../kernel/messages/by-index.js";
import { isRepeatedKey } from "../../store/failures.js";
import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import type { CaseRef } from "../case-ref.js";
import type { Executed } from "../engine.js";
import type { RequestOptions } from "../queue/queued-case.js";
import type { Relays } from "../work/relays.js";
import type { Services } from "../work/services.js";
import { MessageOrder } from "./message-order.js";
import { RoutedMessage } from "./routed-message.js";

const SEARCHES_AT_ONCE = 2000;
const MOST_TRIES = 20;
/** How long a message waits for the fan-outs that its value accepted before it. */
const TURN_WAIT_MS = 30_000;

/** Finds the cases of one tenant's messages by index, and keeps them in order with its others. */
export class IndexRouter {
  /** Those that have no answer yet, oldest first. */
  private readonly messages = new Set<RoutedMessage>();
  private waiting = 0;
  private byIndex = 0;
  /** Of its messages from outside. The queue counts only those that have found their case. */
  private bytes = 0;
  private isRouting = false;
  private hasNews = false;
  /** That of the last pass, if the pass saw every message and no other has begun. */
  private order: MessageOrder | undefined;

  constructor(
    private readonly services: Services,
    private readonly relays: Relays,
    private readonly limits: Limits,
  ) {}

  submit(caseRef: CaseRef, command: Publish & Command, options: RequestOptions, call: object) {
    const { queueBytes } = this.limits;
    if (options.bytes && 2 * this.bytes >= queueBytes) {
      const limit = `${limitName("queueBytes")} is ${queueBytes}`;
      const why = `Too many messages are waiting (${limit}). Try again soon.`;
      return Promise.reject(new Refusal("UNAVAILABLE", why));
    }
    this.bytes += options.bytes ?? 0;
    const message = new RoutedMessage(caseRef, command, options, call);
    this.messages.add(message);
    if (command.by) this.byIndex++;
    this.waiting++;
    if (this.byIndex === 0 && this.waiting === 1) this.start(message, true);
    else this.routeSoon();
    return message.answer;
  }

  /** Settles when those that it has now have been answered. */
  answered(): Promise<unknown> {
    return Promise.allSettled([...this.messages].map(({ answer }) => answer));
  }

  private routeSoon(): void {
    this.hasNews = true;
    if (this.isRouting || this.waiting === 0) return;
    this.isRouting = true;
    this.order = undefined;
    setImmediate(() => {
      this.hasNews = false;
      void this.route().finally(() => {
        this.isRouting = false;
        if (this.hasNews) this.routeSoon();
      });
    });
  }

  private async route(): Promise<void> {
    // One that ends during the look-up still counts as under way: the look-up may have missed it.
    const line: { message: RoutedMessage; wasUnderWay: boolean }[] = [];
    const sought: RoutedMessage[] = [];
    const values = new Set<Value>();
    for (const message of this.messages) {
      const { isUnderWay, command } = message;
      line.push({ message, wasUnderWay: isUnderWay });
      if (command.by) values.add(message.value);
      if (command.by && !isUnderWay && sought.push(message) === SEARCHES_AT_ONCE) break;
    }
    try {
      const findings = await this.services.finder.find(sought.map(({ search }) => search));
      sought.forEach((message, place) => message.aim(findings[place]!));
    } catch (error) {
      this.waiting -= sought.length;
      for (const message of sought) this.finish(message, Promise.reject(error));
      return;
    }
    const order = new MessageOrder(values);
    const ids = new Set<string>();
    for (const { message, wasUnderWay } of line) {
      const { passage, command } = message;
      const isWaiting = !wasUnderWay && order.mustWait(passage);
      if (!wasUnderWay && !isWaiting) this.start(message, !ids.has(command.messageId));
      if (isWaiting || message.wouldOvertake) order.noteWaiting(passage);
      else order.noteUnderWay(passage);
      ids.add(command.messageId);
    }
    if (sought.length < SEARCHES_AT_ONCE) this.order = order;
  }

  private start(message: RoutedMessage, isFirst: boolean): void {
    this.waiting--;
    message.isUnderWay = true;
    const sent = message.wouldOvertake ? this.awaitTurn(message) : this.send(message, isFirst);
    sent.then(
      (executed) => {
        if (executed) this.finish(message, this.afterCollecting(message, executed));
        else this.tryAgain(message);
      },
      (error: unknown) => {
        // Another server may have stored its id in another case.
        const isStale = error instanceof StaleFinding || (message.finding && isRepeatedKey(error));
        if (isStale && ++message.tries < MOST_TRIES) this.tryAgain(message);
        else this.finish(message, Promise.reject(error));
      },
    );
  }

  private tryAgain(message: RoutedMessage): void {
    this.waiting++;
    message.isUnderWay = false;
    this.routeSoon();
  }

  private finish(message: RoutedMessage, outcome: Promise<Executed>): void {
    this.messages.delete(message);
    this.bytes -= message.options.bytes ?? 0;
    if (message.command.by) this.byIndex--;
    message.settle(outcome);
    // A pass looks up all that wait again, so it is made only if it may free one.
    if (this.order?.mayHaveHeldUp(message.passage) ?? true) this.routeSoon();
  }

  private async awaitTurn(message: RoutedMessage): Promise<undefined> {
    const { caseRef } = message;
    const woken = await this.services.queue.submit(caseRef, { kind: "wake" }, { cause: "job" });
    if (!(await this.relays.sent(caseRef, woken.case, TURN_WAIT_MS))) {
      const why = "Earlier messages to this value are still on their way. It is safe to try again.";
      throw new Refusal("UNAVAILABLE", why);
    }
    message.isInTurn = true;
  }

  private async send(message: RoutedMessage, isFirst: boolean): Promise<Executed> {
    const { queue } = this.services;
    const { target } = message;
    const { command, options } = message.request(isFirst);
    const executed = await queue.submit(target, command, options);
    if (target.address.type !== VALUE_CASE) return executed;
    const hasArrived = await this.relays.sent(target, executed.case);
    if (!hasArrived || !executed.dispatch?.detail.fanOut) return executed;
    // A repeat is answered with the record as the fan-out has left it.
    const repeated = await queue.submit(target, command).catch(() => executed);
    return { ...repeated, duplicate: executed.duplicate };
  }

  /** So that a caller who has put a case under a value sees it with that value's kept messages. */
  private async afterCollecting({ target, options }: RoutedMessage, executed: Executed) {
    if (!executed.case.ledger.arriving || !options.bytes) return executed;
    const woken = await this.services.queue.submit(target, { kind: "wake" }).catch(() => undefined);
    if (woken) await this.relays.sent(target, woken.case);
    return executed;
  }
}
