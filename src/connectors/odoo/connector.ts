import { z } from "zod";
import { byStatus, describe, refused, sent, throttled } from "../answers.js";
import type { Connector, HttpAnswer, Link, SendResult } from "../connector.js";
import { baseUrl, secretName, settingsBy } from "../settings.js";
import { parametersIn, recordOf } from "./record.js";

const schema = z.strictObject({
  baseUrl,
  database: z.string().min(1).optional(),
  apiKeySecret: secretName,
  model: z.string().regex(/^\w+(\.\w+)*$/, "expected a model's name, such as account.move"),
  /** The field that holds the command's id, by which the record is found again. */
  referenceField: z.string().min(1).default("ref"),
  /** From Odoo's fields to the channel's parameters. By default each goes under its own name. */
  fields: z.record(z.string(), z.json()).optional(),
  /** What every record has. */
  values: z.record(z.string(), z.json()).default({}),
});

type Settings = z.output<typeof schema>;

const Created = z.tuple([z.int()]);
const Found = z.array(z.object({ id: z.int() }));
/** Its `debug` is a traceback, which is left out. */
const Failure = z.object({
  name: z.string(),
  message: z.string(),
  arguments: z.array(z.unknown()),
});

const CONTENTION =
  /\.(SerializationFailure|DeadlockDetected|LockNotAvailable|ConcurrencyError|PoolError)$/;
/** Odoo may have lost its database during the commit. */
const LOST_DATABASE =
  /^psycopg2?\.(.*\.)?(OperationalError|InterfaceError|DatabaseError|\w*Shutdown|Connection\w*)$/;

/** Creates one record for each command, through the JSON-2 API. */
export const connector: Connector<Settings> = {
  settings: settingsBy(
    schema.refine(
      (it) => !Object.hasOwn({ ...it.fields, ...it.values }, it.referenceField),
      "referenceField holds the command's id, so neither fields nor values may set it",
    ),
  ),
  needs: ({ fields = {} }) => Object.values(fields).flatMap(parametersIn),

  async send(command, link) {
    const { fields, values, referenceField } = link.settings;
    const record = { ...values, ...recordOf(command, fields), [referenceField]: command.id };
    const answer = await call(link, "create", { vals_list: [record] });
    const created = Created.safeParse(answer.json).data;
    if (answer.status === 200 && created) return sent(String(created[0]));
    return failureOf(answer);
  },

  async lookUp({ id }, link) {
    const { json } = await call(link, "search_read", {
      domain: [[link.settings.referenceField, "=", id]],
      fields: ["id"],
      limit: 2,
      context: { active_test: false },
    });
    const found = Found.safeParse(json).data ?? [];
    // Several are for a person to look at.
    return found.length === 1 ? String(found[0]?.id) : undefined;
  },
};

/** A call is one transaction, and Odoo gives its own error only after it has rolled that back. */
function failureOf(answer: HttpAnswer): SendResult {
  const failure = Failure.safeParse(answer.json).data;
  const result = byStatus(answer, failure?.message);
  if (!failure || answer.status < 400 || LOST_DATABASE.test(failure.name)) return result;
  const error = describe(answer, failure.message);
  if (answer.status === 409 || CONTENTION.test(failure.name)) return throttled(error);
  return result.state === "UNKNOWN" ? refused(error) : result;
}

async function call(link: Link<Settings>, method: string, json: object) {
  const { baseUrl, model, database, apiKeySecret } = link.settings;
  const authorization = `bearer ${await link.secret(apiKeySecret)}`;
  const headers = { authorization, "x-odoo-database": database };
  return link.request({ url: `${baseUrl}/json/2/${model}/${method}`, headers, json });
}
