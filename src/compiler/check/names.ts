import type { Name, Span } from "../../../grammar/syntax/span.js";
import type { Type } from "../../values/type.js";
import type { Reporter } from "../reporter.js";
import { widened } from "./types.js";

export interface Binding {
  /** Unique, and greater for a later one. */
  readonly id: number;
  /** As written. */
  readonly text: string;
  /** In the IR. */
  readonly name: string;
  readonly type: Type;
  readonly declared: Span;
  /** A flow's parameter, which follows the facts that its argument reads. */
  readonly mayChange?: boolean;
}

/** The parameters, `let`s, items and lambda parameters in sight. */
export class Names {
  /** Names that the IR already uses, in sight or not. */
  readonly reserved = new Set(["it"]);
  private readonly inSight = new Map<string, { binding: Binding; homonyms: number }[]>();
  private readonly trail: string[] = [];
  private lastId = 0;

  constructor(private readonly report: Reporter) {}

  get(text: string): Binding | undefined {
    return this.inSight.get(text)?.at(-1)?.binding;
  }

  all(): string[] {
    return this.trail;
  }

  /** A binding that is not in sight here, such as a step's. */
  create({ text, span }: Name, type: Type, name = text): Binding {
    this.lastId += 1;
    return { id: this.lastId, text, name, type: widened(type), declared: span };
  }

  /** Values live in one namespace at run time, so a name that would hide another is numbered. */
  bind(name: Name, type: Type, { mayChange = false } = {}): Binding {
    const homonyms = (this.homonymsOf(name) ?? Number(this.reserved.has(name.text))) + 1;
    const unique = homonyms === 1 ? name.text : `${name.text}#${homonyms}`;
    return this.add({ ...this.create(name, type, unique), mayChange }, homonyms);
  }

  /** For a value that the kernel supplies under a name of its own choosing. */
  bindAs(name: Name, type: Type, given = name.text): Binding {
    return this.add(this.create(name, type, given), this.homonymsOf(name) ?? 1);
  }

  /** What is bound inside goes out of sight afterwards. */
  within<Result>(check: () => Result): Result {
    const mark = this.trail.length;
    const result = check();
    for (const text of this.trail.splice(mark)) this.inSight.get(text)?.pop();
    return result;
  }

  private homonymsOf({ text }: Name): number | undefined {
    return this.inSight.get(text)?.at(-1)?.homonyms;
  }

  private add(binding: Binding, homonyms: number): Binding {
    const stack = this.inSight.get(binding.text) ?? [];
    stack.push({ binding, homonyms });
    this.inSight.set(binding.text, stack);
    this.trail.push(binding.text);
    this.report.noteType({ text: binding.text, span: binding.declared }, binding.type);
    return binding;
  }
}
