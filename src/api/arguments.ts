import { GraphQLScalarType } from "graphql";
import type { ValidatorFn } from "type-graphql";
import { Refusal } from "../values/refusal.js";
import { isStorable } from "../values/text.js";

const UNSTORABLE = "holds a NUL or half of a surrogate pair";

function isStorableArgument(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isStorableArgument);
  return typeof value !== "string" || isStorable(value);
}

interface Rule {
  readonly field: string;
  /** Says what is wrong with a value that is given, if anything is. */
  readonly faultOf: (value: unknown) => string | false;
}

/** By the prototype of an input or arguments class. */
const rules = new Map<object, Rule[]>();

function rule(faultOf: Rule["faultOf"]): PropertyDecorator {
  return (prototype, field) => {
    rules.set(prototype, [...(rules.get(prototype) ?? []), { field: String(field), faultOf }]);
  };
}

/** For a text or a list of texts. */
export function IsStorable(): PropertyDecorator {
  return rule((value) => !isStorableArgument(value) && UNSTORABLE);
}

/** For a text or a list that must have something in it. */
export function IsFilled(): PropertyDecorator {
  const isEmpty = (value: unknown) =>
    (typeof value === "string" ? value.trim() : (value as unknown[])).length === 0;
  return rule((value) => isEmpty(value) && "must not be empty");
}

export function Min(least: number): PropertyDecorator {
  return rule((value) => (value as number) < least && `must not be less than ${least}`);
}

/** Runs the rules of an input or arguments class, and of those that it extends. */
export function validateInput(input: object): void {
  for (let owner = Object.getPrototypeOf(input); owner; owner = Object.getPrototypeOf(owner)) {
    for (const { field, faultOf } of rules.get(owner) ?? []) {
      const value = (input as Record<string, unknown>)[field];
      const fault = value !== null && value !== undefined && faultOf(value);
      if (fault) throw new Refusal("BAD_USER_INPUT", `\`${field}\` ${fault}`, [field]);
    }
  }
}

/** Checks those of a field's arguments that are texts. */
export function requireStorable(args: Readonly<Record<string, unknown>>): void {
  const name = Object.keys(args).find((key) => !isStorableArgument(args[key]));
  if (name) throw new Refusal("BAD_USER_INPUT", `\`${name}\` ${UNSTORABLE}`, [name]);
}

/** TypeGraphQL calls this for every argument. JSON is left to the type that decodes it. */
export const validateArgument: ValidatorFn = (value: unknown, type, { args }) => {
  if (value === null || value === undefined) return;
  if (type instanceof GraphQLScalarType && type.name === "JSON") return;
  for (const item of [value].flat()) {
    if (typeof item === "object" && !(item instanceof Date)) validateInput(item);
    else if (!isStorableArgument(item)) {
      requireStorable(args);
    }
  }
};

/** The options of an argument that is checked further on, where a fault has a better answer. */
export const UNVALIDATED = { validateFn: (): void => undefined };
