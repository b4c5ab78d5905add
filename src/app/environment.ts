import { SetupError } from "./setup-error.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** What a setting may hold. `parse` gives `undefined` for text that is no such thing. */
export interface Format<T> {
  expected: string;
  parse(text: string): T | undefined;
}

/** An empty variable counts as unset. The error omits the value, which may hold a password. */
export function readVariable<T>(from: Environment, name: string, format: Format<T>): T | undefined {
  const given = from[name]?.trim();
  if (!given) return undefined;
  const value = format.parse(given);
  if (value === undefined) throw new SetupError(`${name} must be ${format.expected}`);
  return value;
}

export function requireVariable<T>(from: Environment, name: string, format: Format<T>): T {
  const value = readVariable(from, name, format);
  if (value === undefined)
    throw new SetupError(`${name} is not set. It must be ${format.expected}`);
  return value;
}

export const anyText: Format<string> = { expected: "text", parse: (text) => text };

export function wholeNumber(least: number): Format<number> {
  return {
    expected: `a whole number, ${least} or more`,
    parse: (text) => (/^\d{1,15}$/.test(text) && Number(text) >= least ? Number(text) : undefined),
  };
}

export function oneOf<const T extends string>(choices: readonly T[]): Format<T> {
  return {
    expected: `one of ${choices.join(", ")}`,
    parse: (text) => choices.find((choice) => choice === text.toLowerCase()),
  };
}

export function matching(pattern: RegExp, expected: string): Format<string> {
  return { expected, parse: (text) => (pattern.test(text) ? text : undefined) };
}

export const webAddress: Format<string> = {
  expected: "an address that starts with http:// or https://",
  parse: (text) => (/^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined),
};

export function listOf<T>(format: Format<T>): Format<T[]> {
  return {
    expected: `a list with commas between its items, each ${format.expected}`,
    parse(text) {
      const items = text.split(/[\s,]+/).filter((item) => item !== "");
      const values = items.map((item) => format.parse(item));
      return values.every((value) => value !== undefined) ? values : undefined;
    },
  };
}
