import type { Releases } from "./releases.js";
import { type Json, normalText, record } from "./spelling.js";
import { mayChange, type Tenant } from "./tenant.js";

const COLUMNS = [
  ["api_keys", "subject"],
  ["api_keys", "party"],
  ["api_keys", "roles"],
  ["evidence", "stored_by"],
  ["evidence", "party"],
  ["tasks", "assignee"],
] as const;

/** Subjects, parties and roles, wherever a caller is compared with them. */
export async function respellPeople(tenant: Tenant, releases: Releases): Promise<void> {
  for (const [table, column] of COLUMNS) {
    const found = await tenant.query<{ name: string | string[] }>(
      `select distinct ${column} as name from waybill.${table}
       where tenant = $1 and ${mayChange(column)}`,
    );
    for (const { name } of found) {
      const normal = Array.isArray(name) ? name.map((it) => normalText(it)) : normalText(name);
      if (String(normal) === String(name)) continue;
      const update = `update waybill.${table} set ${column} = $3 where tenant = $1 and ${column} = $2`;
      await tenant.query(update, name, normal);
    }
  }
  if (releases.scopeFacts.length > 0) await respellHandovers(tenant, releases);
}

interface FactsChanged {
  readonly commit_id: number;
  readonly n: number;
  readonly case_type: string;
  readonly data: { readonly facts: Record<string, Json> };
}

/** The audit also tells whose a case was, and when. */
async function respellHandovers(tenant: Tenant, { all, scopeFacts }: Releases): Promise<void> {
  const events = tenant.scan<FactsChanged>(
    `select commit_id, n, case_type, data from waybill.events
     where tenant = $1 and kind = 'FACTS_CHANGED' and ${mayChange("data")}`,
  );
  for await (const { commit_id, n, case_type, data } of events) {
    const before = JSON.stringify(data);
    for (const name of scopeFacts.filter((fact) => Object.hasOwn(data.facts, fact))) {
      data.facts[name] = all.respell(data.facts[name]!, all.fieldOf(record(case_type), name)?.type);
    }
    if (JSON.stringify(data) === before) continue;
    const update =
      "update waybill.events set data = $4 where tenant = $1 and commit_id = $2 and n = $3";
    await tenant.query(update, commit_id, n, JSON.stringify(data));
  }
}
