import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "../values/refusal.js";

/** With no double underscore, dot or slash, no two pairs of names lead to the same place. */
const NAME = /^[a-z0-9]+(_[a-z0-9]+)*$/;

/**
 * Read at each use, so that a rotated file takes effect without a restart. Throws a `Refusal` that
 * says where it looked.
 */
export async function readSecret(tenant: string, name: string): Promise<string> {
  if (!NAME.test(tenant) || !NAME.test(name)) {
    // The name is not quoted: the usual mistake is to write the secret itself in its place.
    throw new Refusal(
      "BAD_USER_INPUT",
      "a setting that ends in Secret takes a secret's name, such as erp_token, never the secret",
    );
  }
  const variable = `WAYBILL_SECRET__${tenant}__${name}`.toUpperCase();
  const secret = (process.env[variable] || (await readSecretFile(tenant, name)))?.trim();
  if (secret) return secret;
  throw new Refusal(
    "NOT_FOUND",
    `the secret ${name} is not set: set ${variable}, or write ${tenant}/${name} under WAYBILL_SECRETS_DIR`,
  );
}

async function readSecretFile(tenant: string, name: string): Promise<string | undefined> {
  const directory = process.env["WAYBILL_SECRETS_DIR"];
  if (!directory) return undefined;
  try {
    return await readFile(join(directory, tenant, name), "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** For text that another party wrote, such as an error that quotes the request. */
export function withoutSecret(text: string, secret: string | undefined): string {
  return secret ? text.replaceAll(secret, "[secret]") : text;
}
