import { z } from "zod";
import type { Fields } from "../values/value.js";
import { NotSent } from "./not-sent.js";

/** The message does not quote the value: the usual mistake is to write the secret itself. */
export const secretName = z
  .string()
  .max(64, "expected a secret's name, such as erp_token, never the secret")
  .regex(
    /^[a-z0-9]+(_[a-z0-9]+)*$/,
    "expected a secret's name, such as erp_token, never the secret",
  );

export const webUrl = z
  .url({ protocol: /^https?$/, error: "expected an http or https URL", abort: true })
  .refine((text) => {
    const { username, password } = new URL(text);
    return username === "" && password === "";
  }, "a URL may not hold credentials: name a secret instead");

/** A URL that paths are appended to. */
export const baseUrl = webUrl.transform((text) => text.replace(/\/+$/, ""));

/** An id that people write as text or as a number. */
export const identifier = z.union([z.string().min(1), z.int().transform(String)]);

/** A connector's `settings` function, from its schema. */
export function settingsBy<Settings>(schema: z.ZodType<Settings>): (given: Fields) => Settings {
  return (given) => parseBy(schema, given);
}

/** Throws an error that names each field at fault. */
export function parseBy<Output>(schema: z.ZodType<Output>, given: unknown): Output {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw new Error(faults.join("; "));
}

/** For a setting that a binding which only receives may leave out. */
export function neededToSend(name: string, value: string | undefined): string {
  if (value !== undefined) return value;
  throw new NotSent(`the binding only receives: it has no ${name}`, "never");
}
