import { addNamesake, type Dispatch } from "./messages.js";
import type { Releases } from "./releases.js";
import { normalText, record } from "./spelling.js";
import { mayChange, type Tenant } from "./tenant.js";

interface Case {
  readonly id: number;
  readonly type: string;
  readonly key: string[];
  readonly has_begun: boolean;
}

const CASES = `
  select id, type, key::json, json_array_length(ledger -> 'begun') > 0 as has_begun
  from waybill.cases c where tenant = $1`;

/**
 * Where keys become one, the case that has that key already keeps it, unless only the other has
 * begun a process. The other gets the key with `~2` after it, and an alert.
 */
export async function respellKeys(tenant: Tenant, { all }: Releases): Promise<void> {
  const cases = tenant.scan<Case>(
    `${CASES} and ${mayChange("key")} order by exists (
       select from waybill.processes where tenant = $1 and case_id = c.id and live
     ) desc, has_begun desc, id`,
  );
  for await (const row of cases) {
    const fields = all.find("case", row.type)?.key ?? [];
    const key = row.key.map((part, at) =>
      all.respell(part, all.fieldOf(record(row.type), fields[at] ?? "")?.type),
    );
    const changed = key.findLastIndex((part, at) => part !== row.key[at]);
    if (changed < 0) continue;

    const holder = await caseAt(tenant, row.type, key);
    if (key.includes("")) {
      const filled = key.map((part) => part || "~");
      const free = await freeKey(tenant, row.type, filled, changed);
      await setKey(tenant, row, free);
      const why = `The key of this ${row.type} case had only invisible marks`;
      await raiseAlert(tenant, row, `${why}. It now has the key ${show(free)}.`);
    } else if (!holder) {
      await setKey(tenant, row, key);
    } else {
      const [first, second] = row.has_begun && !holder.has_begun ? [row, holder] : [holder, row];
      const free = await freeKey(tenant, row.type, key, changed);
      await setKey(tenant, second, free);
      await setKey(tenant, first, key);
      await copyMessageIds(tenant, second, first);
      await raiseAlert(
        tenant,
        second,
        `Two ${row.type} cases had the key ${show(key)}, typed in different ways. Both are kept. ` +
          `This one now has the key ${show(free)}, and messages for ${show(key)} go to the ` +
          "other. Finish or cancel the work of this one.",
      );
    }
  }
}

function show(key: readonly string[]): string {
  return key.map((part) => JSON.stringify(part)).join(", ");
}

async function caseAt(tenant: Tenant, type: string, key: string[]): Promise<Case | undefined> {
  const sql = `${CASES} and type = $2 and key = $3`;
  return (await tenant.query<Case>(sql, type, JSON.stringify(key)))[0];
}

async function freeKey(tenant: Tenant, type: string, key: string[], at: number) {
  for (let number = 2; ; number++) {
    const candidate = key.with(at, `${key[at]}~${number}`);
    if (!(await caseAt(tenant, type, candidate))) return candidate;
  }
}

async function setKey(tenant: Tenant, { id }: Case, key: string[]): Promise<void> {
  const update = "update waybill.cases set key = $3 where tenant = $1 and id = $2";
  await tenant.query(update, id, JSON.stringify(key));
  tenant.changedCases.add(id);
}

/**
 * A repeat of one of the second case's messages now comes to the first, which must know it.
 * The copies have no kind, which keeps them out of lists.
 */
async function copyMessageIds(tenant: Tenant, second: Case, first: Case): Promise<void> {
  for (let after = 0; ;) {
    const rows = await tenant.query<Dispatch>(
      `select * from waybill.dispatches
       where tenant = $1 and case_id = $2 and id > $3 order by id + 0 limit 100`,
      second.id,
      after,
    );
    if (rows.length === 0) return;
    for (const row of rows) {
      after = row.id;
      const messageId = normalText(row.message_id);
      if (await addNamesake(tenant, first.id, messageId, row)) continue;
      const decisions = row.detail.decisions
        .slice(0, 1)
        .map(({ taskIds: _tasks, processIds: _processes, ...decision }) => decision);
      await tenant.query(
        `with c as (${takeId("0")})
         insert into waybill.dispatches
           (tenant, case_id, id, version, live, message_id, message, payload, detail)
         select $1, id, new_id, version, false, $3, $4, $5, $6 from c`,
        first.id,
        messageId,
        row.message,
        JSON.stringify(row.payload),
        JSON.stringify({ ...row.detail, decisions, keptUntil: undefined, fetching: undefined }),
      );
    }
  }
}

/** SQL: takes the next id of case `$2`, which is at least `least`. */
function takeId(least: string, alsoSet = ""): string {
  return `
    update waybill.cases set ${alsoSet} ledger = jsonb_set(ledger::jsonb, '{lastId}',
      to_jsonb(greatest((ledger ->> 'lastId')::bigint + 1, ${least})))::json
    where tenant = $1 and id = $2
    returning id, type, version, (ledger ->> 'lastId')::bigint as new_id`;
}

const NOW = "floor(extract(epoch from now()) * 1000)::bigint";

/** As a transition would: in a new version of the case, with its event. */
async function raiseAlert(tenant: Tenant, { id }: Case, text: string): Promise<void> {
  await tenant.query(
    `with c as (${takeId(`${NOW} * 1000`, "version = version + 1,")}),
     alert as (
       insert into waybill.alerts (tenant, case_id, id, version, live, text)
       select $1, id, new_id, version, true, $3 from c
     ),
     commit as (insert into waybill.commits default values returning id)
     insert into waybill.events (commit_id, n, tenant, case_id, case_type, version, kind, at, data)
     select commit.id, 1, $1, c.id, type, version, 'ALERT_RAISED', ${NOW}, $4 from c, commit`,
    id,
    text,
    JSON.stringify({ text, owner: null }),
  );
}
