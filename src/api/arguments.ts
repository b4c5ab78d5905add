import { ValidateBy, validateSync } from "class-validator";
import { GraphQLScalarType } from "graphql";
import type { ValidatorFn } from "type-graphql";
import { Refusal } from "../values/refusal.js";
import { isStorable } from "../values/text.js";

const UNSTORABLE = "holds a NUL or half of a surrogate pair";

function isStorableArgument(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isStorableArgument);
  return typeof value !== "string" || isStorable(value);
}

/** For a field that is a text or a list of texts, or absent. */
export function IsStorable(): PropertyDecorator {
  return ValidateBy({
    name: "isStorable",
    validator: {
      validate: isStorableArgument,
      defaultMessage: () => `\`$property\` ${UNSTORABLE}`,
    },
  });
}

/** For a text that must say something if it is given. */
export function IsFilled(): PropertyDecorator {
  return ValidateBy({
    name: "isFilled",
    validator: {
      validate: (value: unknown) => typeof value !== "string" || value.trim() !== "",
      defaultMessage: () => "`$property` must not be empty",
    },
  });
}

/** Runs the class-validator rules of an input or arguments class. */
export function validateInput(input: object): void {
  const [fault] = validateSync(input, { forbidUnknownValues: false });
  if (!fault) return;
  const message = Object.values(fault.constraints ?? {}).join("; ");
  throw new Refusal("BAD_USER_INPUT", message, [fault.property]);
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
