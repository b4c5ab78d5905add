import assert from "node:assert";
import { graphql } from "../../test/support/cli.js";
import { filtersAt } from "./filters.js";
import { percentile } from "./percentile.js";
import { callerWith, MODELS } from "./populate.js";

const WARM_UP = 2;
/** A read that is far too slow shows that in fewer rounds. */
const MS_PER_ROUND = 25;

const CALLERS = {
  reader: 'grants: "read"',
  "busy role": 'roles: "DESK"',
  "rare role": 'roles: "AUDIT"',
  "partner 1/5": 'roles: "SHIPPER", party: "large"',
  "partner 1/1000": 'roles: "SHIPPER", party: "usual"',
  "partner of 2": 'roles: "SHIPPER", party: "small0"',
};

const FIELDS = {
  cases: "key facts",
  processInstances: "id state case { key }",
  tasks: "id step state input result",
  reviews: "id candidate",
  deliveries: "id state payload",
  dispatches: "id payload",
  alerts: "id text",
  events: "cursor kind data",
};

/** A row for each read, with each caller's median and p99 in milliseconds. */
export async function timeReads(server, cases: number, rounds: number, onlyList?: string) {
  const callers = {};
  for (const [name, rights] of Object.entries(CALLERS)) {
    callers[name] = await callerWith(server, name, rights);
  }
  async function timeRead(read: string, queryFor: (caller: string) => string, check) {
    const row = { read };
    for (const [name, caller] of Object.entries(callers)) {
      const times = [];
      const end = performance.now() + rounds * MS_PER_ROUND;
      while (
        times.length <= WARM_UP ||
        (times.length < WARM_UP + rounds && performance.now() < end)
      ) {
        const began = performance.now();
        const { found } = await graphql(caller, `{ found: ${queryFor(name)} }`);
        times.push(performance.now() - began);
        check(found, name);
      }
      row[name] = [50, 99].map((it) => percentile(times.slice(WARM_UP), it).toFixed(1)).join(" / ");
    }
    return row;
  }

  const copies = Math.ceil(cases / MODELS);
  const anyCaseOf = (caller) => {
    if (caller === "partner of 2") return "W0";
    const model = caller === "partner 1/1000" ? 1 : 5 * Math.floor((Math.random() * MODELS) / 5);
    return `M${model}-${1 + Math.floor(Math.random() * copies)}`;
  };
  const rows = [
    await timeRead(
      "a case with its instances and tasks",
      (caller) => `case(type: "BOOKING", key: "${anyCaseOf(caller)}") { facts processInstances {
        state workflowInstances { nodes { state tasks { nodes { ${FIELDS.tasks} } } } } } }`,
      (found) => assert.equal(found.processInstances.at(-1).state, "COMPLETED"),
    ),
  ];

  const { processInstances } = await graphql(
    server,
    "{ processInstances { nodes { startedAt } } }",
  );
  const middle = Date.parse(processInstances.nodes[0].startedAt) - (copies / 2) * 60_000;
  const filters = filtersAt(JSON.stringify(new Date(middle)));
  for (const [list, filter, expected] of filters) {
    if (onlyList && list !== onlyList) continue;
    const read = filter ? `${list}(${filter})` : list;
    rows.push(
      await timeRead(
        read.replace(/"\d{4}-.*?"/, "…"),
        () => `${read} { nodes { ${FIELDS[list]} } }`,
        ({ nodes }, caller) =>
          assert(caller === "reader" ? nodes.length === expected : nodes.length <= expected, read),
      ),
    );
  }
  return rows;
}
