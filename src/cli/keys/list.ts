import { listKeys, requireTenant, soleParty, type StoredKey } from "../../store/keys.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { withDatabase } from "../db/with-database.js";

export async function run(options: OutputOptions & { tenant?: string }): Promise<void> {
  const keys = await withDatabase(async (database) => {
    if (options.tenant !== undefined) await requireTenant(database.pool, options.tenant);
    return listKeys(database, options.tenant);
  });
  const listed = keys.map((key) => ({ ...key, party: soleParty(key) }));
  printResult(options, listed, keys.map(describeKey).join("\n") || "There are no keys.");
}

/** Subjects and parties come from the API too, so quoting keeps their control characters inert. */
function describeKey({
  id,
  tenant,
  subject,
  grants,
  roles,
  parties,
  state,
  expiresAt,
}: StoredKey): string {
  const parts = [
    `${id}  ${tenant}  ${JSON.stringify(subject)}`,
    grants.length > 0 && `grants ${grants.join(",")}`,
    roles.length > 0 && `roles ${JSON.stringify(roles.join(","))}`,
    ...parties.map((party) => `party ${JSON.stringify(party)}`),
    state === "REVOKED"
      ? "revoked"
      : expiresAt && `${state === "EXPIRED" ? "expired" : "expires"} ${expiresAt.toISOString()}`,
  ];
  return parts.filter(Boolean).join("  ");
}
