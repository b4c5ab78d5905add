import { Database } from "../../src/store/database.js";
import { createKey } from "../../src/store/keys.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { waybill } from "../support/cli.js";

const DEPLOY = `mutation ($text: String!) {
  deploy(files: [{ path: "pack.way", text: $text }]) {
    release { number } diagnostics { line message }
  }
}`;

/** Makes an empty database fit to serve, and gives an admin's key. */
export async function prepareDatabase(databaseUrl: string): Promise<string> {
  await migrateDatabase(databaseUrl);
  const database = await Database.open({ databaseUrl });
  const rights = { tenant: "acme", subject: "tester", grants: ["admin"] };
  const { key } = await createKey(database.pool, rights).finally(() => database.close());
  return key;
}

/** Gives the release's number. */
export async function deploy(client, text: string): Promise<number> {
  const { release, diagnostics } = await client.get(DEPLOY, { text });
  if (!release) throw new Error(JSON.stringify(diagnostics));
  return release.number;
}

/** What `waybill db verify` objects to. */
export async function violations(databaseUrl: string): Promise<string[]> {
  const env = { DATABASE_URL: databaseUrl };
  const { status, stdout, stderr } = await waybill(["db", "verify"], { env });
  return status === 0 ? [] : `${stdout}${stderr}`.trim().split("\n");
}
