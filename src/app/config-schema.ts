import { z } from "zod";
import type { Config } from "../executors/config.js";
import { withNormalNames } from "../values/fields.js";
import { SetupError } from "./setup-error.js";

const name = z
  .string()
  .regex(/^[a-z0-9]+(_[a-z0-9]+)*$/, "expected a name in lower case, such as acme or erp_token");

const aFunction = z.custom((value) => typeof value === "function", "expected a function");
const functions = z.record(z.string(), aFunction);

const SET_BY_WAYBILL = [
  "model",
  "messages",
  "tools",
  "response_format",
  "stream",
  "max_tokens",
  "max_completion_tokens",
];

const modelProfile = z.strictObject({
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  model: z.string().min(1),
  apiKeySecret: name.optional(),
  temperature: z.number().optional(),
  maxOutputTokens: z.int().positive().optional(),
  maxTokensField: z.enum(["max_completion_tokens", "max_tokens"]).optional(),
  responseFormat: z.enum(["json_schema", "json_object", "text"]).optional(),
  strict: z.boolean().optional(),
  extraBody: z
    .record(z.string(), z.json())
    .refine(
      (body) => !SET_BY_WAYBILL.some((field) => field in body),
      `it may not have ${SET_BY_WAYBILL.join(", ")}, which Waybill sets`,
    )
    .optional(),
});

const channel = z.strictObject({
  connector: z.string().min(1),
  settings: z.record(z.string(), z.json()),
});

const config = z
  .strictObject(
    {
      handlers: functions,
      tools: functions,
      models: z.record(z.string(), modelProfile),
      channels: z.record(z.string(), channel),
      connectors: z.record(z.string(), z.object({ send: aFunction, lookUp: aFunction.optional() })),
      tenants: z.array(name),
    },
    {
      error: ({ code }) =>
        code === "invalid_type" ? "its default export must be a plain object" : undefined,
    },
  )
  .partial();

/** Nothing checks a configuration's types before it runs, and a misspelt key would pass unseen. */
export function checkConfig(exported: unknown, file: string): Config {
  const { error } = config.safeParse(exported);
  if (!error) return namedAsInPrograms(exported as Config);
  const faults = error.issues.map(({ path, message }) =>
    [file, path.join("."), message].filter((part) => part !== "").join(": "),
  );
  throw new SetupError(faults.join("\n"));
}

function namedAsInPrograms(given: Config): Config {
  const { handlers, tools, models, channels } = given;
  return {
    ...given,
    ...(handlers && { handlers: withNormalNames(handlers) }),
    ...(tools && { tools: withNormalNames(tools) }),
    ...(models && { models: withNormalNames(models) }),
    ...(channels && { channels: withNormalNames(channels) }),
  };
}
