import type { Command, Publish } from "../../kernel/commands.js";
import { StaleFinding, targetOf, VALUE_CASE, valueAt } from "../../kernel/messages/by-index.js";
import { inForm } from "../../kernel/messages/message-id.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { Search, StoredFinding } from "../../store/indexes/find-cases.js";
import { lazy } from "../../values/per-type.js";
import type { Value } from "../../values/value.js";
import { type CaseRef, caseRefOf } from "../case-ref.js";
import type { Executed } from "../engine.js";
import type { RequestOptions } from "../queue/queued-case.js";
import { type Passage, scalarsIn } from "./message-order.js";

/** A message between its caller and the queue. Until it has a finding, one by index has no case. */
export class RoutedMessage {
  isUnderWay = false;
  /** What the case of its value had to send before it has arrived. */
  isInTurn = false;
  tries = 0;
  target: CaseRef;
  finding: StoredFinding | undefined;
  passage: Passage;
  readonly answer: Promise<Executed>;
  settle!: (outcome: Promise<Executed>) => void;

  /** `caseRef` is that of its key, or of its value. */
  constructor(
    readonly caseRef: CaseRef,
    public command: Publish & Command,
    public options: RequestOptions,
    call: object,
  ) {
    this.target = caseRef;
    this.passage = { call, target: caseRef.name, mentions: lazy(() => scalarsIn(command.payload)) };
    this.answer = new Promise((resolve) => (this.settle = resolve));
  }

  /** Of a message by index. */
  get value(): Value {
    return this.command.payload[this.command.by!.index]!;
  }

  get search(): Search {
    const { by, messageId, formerId } = this.command;
    const ids = this.options.isNew ? [] : formerId ? [messageId, formerId] : [messageId];
    return {
      tenant: this.caseRef.tenant,
      valueCase: this.caseRef.address,
      within: by!.within,
      every: by!.every === true,
      // The case of the value may have been pruned, while the case that took the message lives on.
      messageIds: ids.flatMap((id) => [id, inForm(id, "taken")]),
    };
  }

  aim(finding: StoredFinding): void {
    const { tenant, address, name: valueCase } = this.caseRef;
    const { type } = valueAt(address);
    const { call, mentions } = this.passage;
    this.finding = finding;
    this.target = caseRefOf(tenant, targetOf(address, finding));
    const found = finding.keys.map((key) => caseRefOf(tenant, { type, key }).name);
    const by = { value: this.value, valueCase, found, every: this.command.by!.every === true };
    this.passage = { call, mentions, target: this.target.name, by };
  }

  /** Going straight to its case, it would overtake what the case of its value has yet to send. */
  get wouldOvertake(): boolean {
    const { finding, target, isInTurn } = this;
    return !isInTurn && !!finding?.isBusy && !finding.holder && target.address.type !== VALUE_CASE;
  }

  /** `isFirst`: no other message that is under way has its id. */
  request(isFirst: boolean): { command: Command; options: RequestOptions } {
    const { command, options, finding, target } = this;
    if (!finding) return { command, options };
    // The look-up would have found its id, except on a copy.
    const isNew = options.isNew || (isFirst && !finding.holder && !command.by!.every);
    const reading = options.reading && {
      release: options.reading.release,
      again: (release: LinkedRelease) => this.readAgain(release),
    };
    return {
      command: target.address.type === VALUE_CASE ? { ...command, found: finding.keys } : command,
      // Its `within` does the work of a guard.
      options: { bytes: options.bytes, isNew, reading },
    };
  }

  /** The new release may find other cases. */
  private readAgain(release: LinkedRelease): never {
    const reading = this.options.reading!;
    this.command = reading.again(release) as Publish;
    this.options = { ...this.options, reading: { ...reading, release: release.number } };
    throw new StaleFinding();
  }
}
