import type { Span } from "../../grammar/syntax/span.js";
import type { Type } from "../values/type.js";

/** A name that could stand where the probe does. */
export interface Choice {
  readonly name: string;
  /** For what no declaration describes, and for the label of an argument. */
  readonly kind?: "value" | "field" | "function" | "type" | "keyword" | "label";
  readonly declared?: Span | undefined;
  readonly type?: Type | undefined;
  /** It is what the place asks for, such as a member of the enum that is expected. */
  readonly expected?: boolean;
}

/**
 * How an editor asks what may be written somewhere: it writes the probe's name there and compiles.
 * Each check that looks the name up tells the probe what it would have accepted.
 */
export class Probe {
  static readonly NAME = "__cursor__";
  private readonly offered: Choice[] = [];
  private readonly tests: ((name: string) => boolean)[] = [];

  offer(choices: Iterable<Choice>): void {
    for (const choice of choices) this.offered.push(choice);
  }

  /** For the checks that know no more of their candidates than how they are spelt. */
  offerUnlessAnswered(names: Iterable<string>): void {
    if (this.offered.length === 0) this.offer(Array.from(names, (name) => ({ name })));
  }

  /** Whatever is offered, before or after, must pass this too. */
  only(test: (name: string) => boolean): void {
    this.tests.push(test);
  }

  choices(): Choice[] {
    return this.offered.filter(({ name }) => this.tests.every((test) => test(name)));
  }
}
