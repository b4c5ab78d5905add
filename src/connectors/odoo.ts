import { z } from "zod";
import { byStatus, describe, sent, throttled } from "./answers.js";
import type { Connector, Link, Outgoing } from "./connector.js";
import { numberIfExact } from "./payload.js";
import { baseUrl, secretName, settingsBy } from "./settings.js";

const schema = z.strictObject({
  baseUrl,
  database: z.string().min(1).optional(),
  apiKeySecret: secretName,
  model: z.string().regex(/^\w+(\.\w+)*$/, "expected a model's name, such as account.move"),
  /** The field that holds the command's id, by which the record is found again. */
  referenceField: z.string().min(1).default("ref"),
  /** From Odoo's fields to the channel's parameters. By default each goes under its own name. */
  fields: z.record(z.string(), z.string()).optional(),
  /** What every record has. */
  values: z.record(z.string(), z.json()).default({}),
});

type Settings = z.output<typeof schema>;

const Created = z.tuple([z.int()]);
const Found = z.array(z.object({ id: z.int() }));
/** Its `debug` is a traceback, which is left out. */
const Failure = z.object({ name: z.string(), message: z.string() });

/** Creates one record for each command, through the JSON-2 API. */
export const connector: Connector<Settings> = {
  settings: settingsBy(
    schema.refine(
      (it) => !Object.hasOwn({ ...it.fields, ...it.values }, it.referenceField),
      "referenceField holds the command's id, so neither fields nor values may set it",
    ),
  ),
  needs: ({ fields = {} }) => Object.values(fields),

  async send(command, link) {
    const answer = await call(link, "create", { vals_list: [recordOf(command, link.settings)] });
    const created = Created.safeParse(answer.json).data;
    if (answer.status === 200 && created) return sent(String(created[0]));
    const failure = Failure.safeParse(answer.json).data;
    // A record was locked, and the call's transaction has been rolled back.
    if (answer.status === 409 && failure) return throttled(describe(answer, failure.message));
    return byStatus(answer, failure?.message);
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

function recordOf(command: Outgoing, { fields, values, referenceField }: Settings) {
  const pairs = fields
    ? Object.entries(fields)
    : Object.keys(command.payload).map((it) => [it, it] as const);
  const given = pairs
    .map(([target, name]) => [target, numberIfExact(command, name)] as const)
    .filter(([, value]) => value !== null);
  return { ...values, ...Object.fromEntries(given), [referenceField]: command.id };
}

async function call(link: Link<Settings>, method: string, json: object) {
  const { baseUrl, model, database, apiKeySecret } = link.settings;
  const authorization = `bearer ${await link.secret(apiKeySecret)}`;
  const headers = { authorization, "x-odoo-database": database };
  return link.request({ url: `${baseUrl}/json/2/${model}/${method}`, headers, json });
}
