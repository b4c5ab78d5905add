import { deploy } from "../../../src/runtime/deploy/deploy.js";
import { migrateDatabase } from "../../../src/store/migrate.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { freshDatabase } from "../../support/postgres.js";
import { openNode } from "../feed/node.js";

/** One database for a suite. The function that it gives makes a new tenant there. */
export function useTenants() {
  let node;
  let count = 0;
  before(async () => {
    const url = await freshDatabase();
    await migrateDatabase(url);
    node = await openNode(url);
  });
  after(() => node.close());

  return () => {
    const { database, feed } = node;
    const tenant = `tenant_${++count}`;
    const insert = (text, ...values) => database.pool.query(text, [tenant, ++count, ...values]);
    return {
      tenant,
      database,
      feed,
      deploy: (text: string, options = {}) =>
        deploy(
          { database, feed, limits: DEFAULT_LIMITS },
          { tenant, actor: "ci", files: [{ path: "order.way", text }], ...options },
        ),
      /** With a release, the case has a live instance of FULFIL on it. */
      storeCase: (facts, release?: number) =>
        insert(
          `with stored as (
             insert into waybill.cases (tenant, id, stamp, version, type, key, facts, ledger)
             values ($1, $2::bigint, 0, 1, 'ORDER', $2::text, $3, '{}')
           )
           insert into waybill.processes (tenant, case_id, id, version, live, process,
             process_version, release, state, started_at, progress)
           select $1, $2, $2, 1, true, 'FULFIL', 1, $4, 'RUNNING', 0, '{}' where $4::int notnull`,
          { id: "O1", ...facts },
          release,
        ),
      keepMessage: (message: string, payload) =>
        insert(
          `insert into waybill.dispatches
             (tenant, case_id, id, version, live, message_id, message, payload, detail)
           values ($1, $2, $2, 1, true, 'm', $3, $4, '{}')`,
          message,
          { id: "O1", ...payload },
        ),
    };
  };
}

export function errorsOf({ diagnostics }) {
  return diagnostics.filter((it) => it.severity === "ERROR");
}
