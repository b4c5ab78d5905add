import { ValueNotLoaded } from "./left-out.js";
import { Refusal } from "./refusal.js";
import { cleanText, quote } from "./text.js";

type Step = string | number;

/** A fault within a value. Its path grows as it is thrown outwards, so a good value builds none. */
export class Mismatch extends Error {
  readonly path: Step[] = [];

  constructor(
    message: string,
    private readonly fields?: readonly string[],
  ) {
    super(message);
  }

  /** Anything else that was thrown came from the input itself, by a getter or a proxy. */
  static from(error: unknown): Mismatch {
    if (error instanceof Mismatch) return error;
    if (error instanceof ValueNotLoaded) throw error;
    const reason = error instanceof Error ? `: ${cleanText(String(error.message), 200)}` : "";
    return new Mismatch(`could not be read${reason}`);
  }

  static expected(expected: string, input: unknown, hint = ""): Mismatch {
    return new Mismatch(`expected ${expected}, found ${describeInput(input)}${hint}`);
  }

  within(step: Step): this {
    this.path.unshift(step);
    return this;
  }

  toRefusal(): Refusal {
    const place = this.path
      .map((step, index) => (typeof step === "number" ? `[${step}]` : index ? `.${step}` : step))
      .join("");
    const message = place ? `${place}: ${this.message}` : this.message;
    return new Refusal("BAD_USER_INPUT", cleanText(message), this.path, this.fields);
  }
}

function describeInput(input: unknown): string {
  switch (typeof input) {
    case "undefined":
      return "nothing";
    case "string":
      return quote(input);
    case "number":
    case "boolean":
      return String(input);
    case "object": {
      if (input === null) return "null";
      if (Array.isArray(input)) return "a list";
      const tag = Object.prototype.toString.call(input).slice("[object ".length, -1);
      return tag === "Object" ? "an object" : `a JavaScript ${tag}`;
    }
    default:
      return `a JavaScript ${typeof input}`;
  }
}
