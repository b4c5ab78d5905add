import { remember } from "../../values/per-type.js";
import type { Value } from "../../values/value.js";

/** A message, as far as its order among others goes. Cases are given by their `CaseRef.name`. */
export interface Passage {
  /** The same object for the messages of one request. */
  readonly call: object;
  /** The case that it goes to. */
  readonly target: string;
  /** The scalars in its payload. It may bring its case under one of them. */
  readonly mentions: () => readonly Value[];
  /** For a message by index. */
  readonly by?: {
    /** As its payload has it, so that a count is not taken for a code of the same digits. */
    readonly value: Value;
    readonly valueCase: string;
    readonly found: readonly string[];
    readonly every: boolean;
  };
}

/**
 * Says which messages may go now, when it is shown them oldest first. A look-up does not see what
 * earlier messages are about to do. So a message by index waits for those that may change what it
 * finds, and later messages for its value or its cases then wait behind it.
 */
export class MessageOrder {
  /** Of messages that are under way: the cases of those with a key, by call and all together. */
  private readonly keyedByCall = new Map<object, Set<string>>();
  private readonly keyed = new Set<string>();
  /** By value: the cases of the messages under way that mention it. */
  private readonly mentioners = new Map<Value, string[]>();
  /** By the case of a value: where its messages that are under way have gone. */
  private readonly targets = new Map<string, string>();
  private readonly valuesBeingKept = new Set<Value>();
  /** What a message that waits has a claim to. */
  private readonly heldValues = new Set<Value>();
  private readonly heldCases = new Set<string>();
  /** Cases that may be many, such as those of a fan-out, hold up only the same call. */
  private readonly heldInCall = new Map<object, Set<string>>();

  /** `values` are those of all the messages by index that it will be shown. */
  constructor(private readonly values: ReadonlySet<Value>) {}

  mustWait(passage: Passage): boolean {
    const { by, target, call } = passage;
    const heldInCall = this.heldInCall.get(call);
    const isHeld = (name: string) => this.heldCases.has(name) || heldInCall?.has(name) === true;
    if ((by?.found ?? [target]).some(isHeld)) return true;
    const isClaimed = (it: Value) => this.heldValues.has(it) || this.valuesBeingKept.has(it);
    if (this.mentionsOf(passage).some(isClaimed)) return true;
    if (!by) return false;
    if (this.heldValues.has(by.value) || this.mentioners.has(by.value)) return true;
    if ((this.targets.get(by.valueCase) ?? target) !== target) return true;
    // Its one case checks for itself that it is still under the value.
    if (by.found.length === 1 && !by.every) return false;
    if (this.keyedByCall.has(call)) return true;
    return !by.every && by.found.some((name) => this.keyed.has(name));
  }

  noteUnderWay(passage: Passage): void {
    const { by, target, call } = passage;
    for (const value of this.mentionsOf(passage)) {
      remember(this.mentioners, value, (): string[] => [], undefined).push(target);
    }
    if (by) {
      this.targets.set(by.valueCase, target);
      if (by.found.length === 0 && !by.every) this.valuesBeingKept.add(by.value);
      if (by.found.length > 1 && by.every) this.holdInCall(call, by.found);
    } else {
      this.keyed.add(target);
      remember(this.keyedByCall, call, newSet, undefined).add(target);
    }
  }

  noteWaiting(passage: Passage): void {
    const { by, target, call } = passage;
    // Those behind it count it as ahead of them.
    this.noteUnderWay(passage);
    if (!by) return void this.heldCases.add(target);
    this.heldValues.add(by.value);
    const mentioners = this.mentioners.get(by.value);
    for (const name of mentioners ?? []) this.heldCases.add(name);
    if (by.every) this.holdInCall(call, by.found);
    else for (const name of by.found) this.heldCases.add(name);
    // Any case of its call may turn out to be its own.
    if (by.found.length === 0 && !mentioners) this.holdInCall(call, this.keyedByCall.get(call));
  }

  /** Whether one of those that wait may have been waiting for this message, which has ended. */
  mayHaveHeldUp({ by, mentions }: Passage): boolean {
    if (by?.found.length !== 1 || by.every) return true;
    return this.heldValues.has(by.value) || mentions().some((it) => this.heldValues.has(it));
  }

  private holdInCall(call: object, names: Iterable<string> = []): void {
    const held = remember(this.heldInCall, call, newSet, undefined);
    for (const name of names) held.add(name);
  }

  private mentionsOf(passage: Passage): Value[] {
    return passage.mentions().filter((it) => this.values.has(it) && it !== passage.by?.value);
  }
}

export function scalarsIn(value: Value, scalars: Value[] = []): Value[] {
  if (typeof value !== "object") scalars.push(value);
  else if (value !== null) for (const part of Object.values(value)) scalarsIn(part, scalars);
  return scalars;
}

function newSet(): Set<string> {
  return new Set();
}
