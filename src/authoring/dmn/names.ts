import { WORDS } from "../../../grammar/words.js";

/** Words that an expression would not read as a parameter. */
const NO_PARAMETERS = /^(?:if|then|else|not|and|or|in|true|false|null|when|otherwise|case|now)$/;

function wordsOf(name: string): string[] {
  return name.normalize().match(/[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}]*/gu) ?? ["unnamed"];
}

function joined(words: readonly string[]): string {
  return words.map((word) => word.replace(/^./u, (letter) => letter.toUpperCase())).join("");
}

function startingWithNoDigit(name: string): string {
  return name.replace(/^\p{Nd}/u, "_$&");
}

export function upperCamel(name: string): string {
  return startingWithNoDigit(joined(wordsOf(name)));
}

export function lowerCamel(name: string): string {
  const [first = "", ...rest] = wordsOf(name);
  const start = first.replace(/^\P{Ll}+$|^./u, (letters) => letters.toLowerCase());
  return startingWithNoDigit(start + joined(rest));
}

export function parameterName(name: string): string {
  return lowerCamel(name).replace(NO_PARAMETERS, "$&Value");
}

/** FEEL takes any run of white space in a name as one space. */
export function feelName(name: string): string {
  return name.normalize().trim().replace(/\s+/g, " ");
}

/** A member is spelt as its value is, so only a value that is a name can be one. */
export function canBeMember(value: string): boolean {
  return /^\p{L}[\p{L}\p{M}\p{Nd}_]*$/u.test(value) && !WORDS.has(value);
}

/** Names that must differ. A later one that would be the same gets a number. */
export class Namespace {
  private readonly taken: Set<string>;

  constructor(reserved: Iterable<string> = []) {
    this.taken = new Set(reserved);
  }

  take(wanted: string, second = wanted): string {
    let name = this.taken.has(wanted) ? second : wanted;
    for (let number = 2; this.taken.has(name); number++) name = `${second}${number}`;
    this.taken.add(name);
    return name;
  }
}
