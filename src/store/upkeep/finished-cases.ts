import type { CaseAddress, Id, Time } from "../../kernel/rows.js";
import { ROUTER_CASE } from "../../kernel/messages/address.js";
import type { TableName } from "../../kernel/outcome.js";
import { ROW_TABLES } from "../cases/row-tables.js";
import type { Queryable } from "../database.js";
import { CASE_FORMAT } from "../formats.js";

export interface FinishedCase {
  readonly tenant: string;
  readonly id: Id;
  readonly address: CaseAddress;
  /** While the case has this stamp, it is still finished. */
  readonly stamp: number;
  readonly version: number;
}

const CASES_PER_READ = 500;

/** The kernel lets go of what has expired only when the case next changes, which may be never. */
const EXPIRED: Partial<Record<TableName, string>> = {
  dispatches: "(r.detail ->> 'keptUntil')::bigint <= $4",
  frames: `r.body::json ->> 'kind' = 'album' and json_array_length(r.body::json -> 'posts') = 0
    and (r.body::json ->> 'forgetAt')::bigint <= $4`,
};

const HAS_NOTHING_LIVE = ROW_TABLES.map(
  ({ name }) => `not exists (
    select from waybill.${name} r
    where r.tenant = $1 and r.case_id = c.id and r.live and (${EXPIRED[name] ?? "false"}) is not true
    offset 0
  )`,
).join(" and ");

const HAS_NOTHING_TO_COME = `(c.type <> '${ROUTER_CASE}' or not exists (
  select from waybill.inbox
  where tenant = $1 and channel = c.key::json ->> 0 and thread = c.key::json ->> 1
))`;

/**
 * A tenant's cases that have not changed since `before` and have nothing live, oldest first. Each
 * statement looks at a bounded number of cases, so none holds back PostgreSQL's vacuum for long.
 */
export async function* finishedCases(
  client: Queryable,
  tenant: string,
  { before, now }: { before: Time; now: Time },
): AsyncGenerator<FinishedCase[]> {
  for (let after: Id | undefined = 0; after !== undefined;) {
    const { rows }: { rows: (FinishedCase & { finished: boolean })[] } = await client.query(
      `select tenant, id, stamp, version, json_build_object('type', type, 'key', key::json) as address,
         (ledger ->> 'at')::bigint < $3 and ledger -> 'backlog' isnull and format <= ${CASE_FORMAT}
           and ${HAS_NOTHING_LIVE} and ${HAS_NOTHING_TO_COME} as finished
       from (
         select * from waybill.cases where tenant = $1 and id > $2 and id < $3::bigint * 1000
         order by id limit ${CASES_PER_READ}
       ) c order by id`,
      [tenant, after, before, now],
    );
    yield rows.filter(({ finished }) => finished);
    after = rows[CASES_PER_READ - 1]?.id;
  }
}
