import { expect } from "chai";
import { useApi } from "./support/api.js";

const LISTS = {
  processInstances: ["", "states: [RUNNING, HELD]", "releaseNumber: 1, states: HELD"],
  tasks: ["", 'role: "DESK"', "held: true", 'caseKey: "B2"', 'caseType: "BOOKING", kinds: CODE'],
  reviews: [""],
  deliveries: ["", "states: ACCEPTED"],
  alerts: ["open: true"],
  events: ["", 'filter: { kinds: WORKFLOW_STARTED, role: "DESK", caseType: "BOOKING" }'],
};

const MEMBERS = [
  { roles: ["SHIPPER", "AGENT"], party: "acme" },
  { roles: ["DESK"] },
  { roles: ["FINANCE", "SHIPPER"], party: "acme" },
];

describe("a member's lists", () => {
  const api = useApi();

  async function everyPage(caller, list, filter) {
    const query = `query ($after: String) { ${list}(first: ${list === "events" ? 60 : 7}, after: $after, ${filter}) {
      edges { cursor } pageInfo { hasNextPage endCursor } } }`;
    const cursors = [];
    let page;
    do {
      page = await caller.get(query, { after: page?.pageInfo.endCursor });
      cursors.push(...page.edges.map(({ cursor }) => cursor));
    } while (page.pageInfo.hasNextPage);
    return cursors;
  }

  async function everyList(tenant, subject) {
    const found = {};
    for (const rights of MEMBERS) {
      const caller = await tenant.caller({ ...rights, subject });
      for (const [list, filters] of Object.entries(LISTS)) {
        for (const filter of filters) {
          found[`${rights.roles[0]} ${list} ${filter}`] = await everyPage(caller, list, filter);
        }
      }
    }
    return found;
  }

  it("are the same whether they are found from few cases or among many", async () => {
    const tenant = await api.tenant();
    for (let number = 0; number < 10; number++) {
      await tenant.book(`B${number}`, { customer: number % 5 === 4 ? "rival" : "acme" });
    }
    const fromFew = await everyList(tenant, "before");
    await api.database.pool.query(
      `insert into waybill.cases (tenant, id, stamp, version, type, key, facts, ledger)
       select tenant, n, stamp, version, type, '["EMPTY' || n || '"]', facts, ledger
       from waybill.cases, generate_series(1, 1000) n where tenant = $1 and key = '["B0"]'`,
      [tenant.name],
    );
    expect(await everyList(tenant, "after")).to.deep.equal(fromFew);
    expect(fromFew["SHIPPER processInstances "]).to.have.length(8);
    expect(fromFew["DESK processInstances "]).to.have.length(10);
    for (const list of Object.keys(LISTS)) {
      const ofList = Object.keys(fromFew).filter((name) => name.split(" ")[1] === list);
      expect(ofList.flatMap((name) => fromFew[name]).length, list).to.be.above(7);
    }
  });
});
