import { DEFAULT_LIMITS, limitName, type Limits } from "../values/limits.js";
import { type Environment, readVariable, wholeNumber } from "./environment.js";
import { SetupError } from "./setup-error.js";

const LIMITS = Object.keys(DEFAULT_LIMITS) as (keyof Limits)[];

export function readLimits(environment: Environment = process.env): Limits {
  const names = LIMITS.map(limitName);
  const misspelt = Object.keys(environment).find(
    (name) => name.startsWith("WAYBILL_LIMIT_") && !names.includes(name),
  );
  if (misspelt) {
    throw new SetupError(`${misspelt} is not a setting. The limits are ${names.join(", ")}`);
  }
  const limits = { ...DEFAULT_LIMITS };
  for (const limit of LIMITS) {
    limits[limit] = readVariable(environment, limitName(limit), wholeNumber(1)) ?? limits[limit];
  }
  return limits;
}
