import type { Ask } from "../../../bench/booking/waybill/desk.js";
import { globalId } from "../../../src/store/global-id.js";
import { IS_RESTORED } from "../../../src/store/upkeep/origin.js";
import { query } from "../../support/postgres.js";
import { violations } from "../prepare.js";
import { EVENT } from "./load.js";
import { LIST_URL } from "./recipe.js";

const PAGE = "pageInfo { hasNextPage endCursor }";
const EVENTS = `query ($after: String) { events(after: $after, first: 500) { nodes { ${EVENT} } ${PAGE} } }`;
const CASES = `query ($type: String!, $after: String) {
  cases(type: $type, after: $after, first: 100) { nodes { key facts processInstances { state } } ${PAGE} }
}`;
const TROUBLE = `
  select 'An alert: ' || text as trouble from waybill.alerts
  union all select 'A task holds: ' || step from waybill.tasks where held
  union all select 'A delivery is ' || state from waybill.deliveries where state <> 'SENT'
  union all select 'The database counts as restored' where ${IS_RESTORED}`;

/** What the last primary holds, at `url`. The events are those after `cursor`. */
export async function readStored(ask: Ask, url: string, cursor: string) {
  async function readAll(text: string, variables: object) {
    const nodes = [];
    for (let page, after = {}; !page || page.pageInfo.hasNextPage;) {
      [page] = Object.values(await ask(text, { ...variables, ...after }));
      nodes.push(...page.nodes);
      after = { after: page.pageInfo.endCursor };
    }
    return nodes;
  }
  const idsOf = async (type, from: string) =>
    (await query(url, `select case_id, id from waybill.${from}`)).map((row) =>
      globalId(type, Number(row.case_id), Number(row.id)),
    );
  const [clock] = await readAll(CASES, { type: "CLOCK" });
  return {
    dispatchIds: await idsOf("Dispatch", "dispatches"),
    approvedIds: await idsOf("Review", "tasks where kind = 'REVIEW' and state = 'SUCCEEDED'"),
    bookings: (await readAll(CASES, { type: "BOOKING" })).map((it) => ({
      no: it.key[0],
      facts: it.facts,
      states: it.processInstances.map(({ state }) => state),
    })),
    ticks: clock.facts.ticks,
    events: await readAll(EVENTS, { after: cursor }),
    ...(await readHealth(url)),
  };
}

export async function readHealth(url: string) {
  return {
    trouble: (await query(url, TROUBLE)).map(({ trouble }) => trouble),
    violations: await violations(LIST_URL),
  };
}
