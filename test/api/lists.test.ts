import { expect } from "chai";
import fc from "fast-check";
import { useApi } from "./support/api.js";
import { PACK } from "./support/pack.js";

const TASK =
  "id step kind state held assignee workflowInstance { role processInstance { case { key } } }";

/** Follows a connection to its end. `$after` is declared for it. */
async function everyPage(client, selection, pick = (connection) => connection) {
  const nodes = [];
  for (let after = null; ;) {
    const page = pick(await client.get(`query ($after: String) { ${selection} }`, { after }));
    nodes.push(...page.edges.map(({ node }) => node));
    expect(page.pageInfo.hasPreviousPage).to.equal(after !== null);
    if (!page.pageInfo.hasNextPage) return { nodes, totalCount: page.totalCount };
    after = page.edges.at(-1).cursor;
  }
}

const page = (fields) =>
  `{ totalCount edges { cursor node { ${fields} } } pageInfo { hasNextPage hasPreviousPage } }`;

describe("lists", () => {
  const api = useApi();
  let home, admin, bookings;
  before(async () => {
    home = await api.tenant();
    admin = home.admin;
    bookings = [];
    for (const [no, more] of [
      ["B1", { price: "1.50", tags: ["a", "b"] }],
      ["B2", { customer: "rival", tags: ["a"] }],
      ["B3", {}],
      ["B4", {}],
    ]) {
      bookings.push(await home.book(no, more));
    }
    await admin.get(
      `mutation { assignTask(id: "${bookings[0].tasks.checked.id}", assignee: "dana") { id } }`,
    );
    await admin.publish("Withdrawn", { no: "B4" });
    await admin.publish("Paid", { no: "B4" });
    await admin.publish("Noted", { holder: "b1", note: "x" });
    await admin.get(
      `mutation { post(input: { channel: "CHAT", id: "1", sender: "a", thread: "t" }) { id } }`,
    );
  });

  const caseKeys = async (filter) =>
    (await admin.get(`{ cases(${filter}) { nodes { key } } }`)).nodes.map(({ key }) => key.join());
  const count = async (list) => {
    const { totalCount, nodes } = await admin.get(`{ ${list} { totalCount nodes { id } } }`);
    expect(nodes).to.have.length(totalCount);
    return totalCount;
  };

  for (const [list, time] of Object.entries({
    tasks: "createdAt",
    alerts: "raisedAt",
    dispatches: "at",
    events: "at",
  })) {
    it(`filters ${list} by time, without the instants that are given`, async () => {
      const times = async (period) => {
        const args = list === "events" ? `filter: { ${period} }` : period;
        const { nodes } = await admin.get(`{ ${list}(first: 500, ${args}) { nodes { ${time} } } }`);
        return nodes.map((it) => it[time]);
      };
      const all = await times('createdBefore: "9999-01-01T00:00:00Z"');
      expect(new Set(all).size).to.be.above(1);
      const middle = all.toSorted()[all.length >> 1];
      expect(await times(`createdAfter: "${middle}"`)).to.eql(all.filter((it) => it > middle));
      expect(await times(`createdBefore: "${middle}"`)).to.eql(all.filter((it) => it < middle));
    });
  }

  it("filters deliveries by time", async () => {
    const all = await count("deliveries");
    expect(await count('deliveries(createdAfter: "2020-01-01T00:00:00Z")'))
      .to.equal(all)
      .and.be.above(0);
    expect(await count('deliveries(createdBefore: "2020-01-01T00:00:00Z")')).to.equal(0);
  });

  it("give the tasks that match any mix of filters, newest first, for any caller", async () => {
    const all = (await admin.get(`{ tasks(first: 500) { nodes { ${TASK} createdAt } } }`)).nodes;
    const times = all.map(({ createdAt }) => createdAt);
    expect(times).to.have.length(36).and.deep.equal(times.toSorted().reverse());
    const keyOf = (task) => task.workflowInstance.processInstance.case.key[0];
    const roleOf = (task) => task.workflowInstance.role;
    const viewers = [
      { client: admin, sees: () => true },
      { client: await home.caller({ roles: ["DESK"] }), sees: (task) => roleOf(task) === "DESK" },
      {
        client: await home.caller({ roles: ["AGENT", "FINANCE"], party: "acme" }),
        sees: (task) =>
          roleOf(task) === "FINANCE" || (roleOf(task) === "AGENT" && keyOf(task) !== "B2"),
      },
    ];
    const sometimes = (arbitrary) =>
      fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, arbitrary);
    const filters = fc.record({
      role: sometimes(fc.constantFrom("DESK", "FINANCE", "AGENT")),
      step: sometimes(fc.constantFrom("sign", "quote", "nothing")),
      kinds: fc.option(fc.subarray(["CODE", "HUMAN", "REVIEW", "SEND", "AI"]), {
        nil: undefined,
        freq: 2,
      }),
      states: sometimes(fc.subarray(["SUCCEEDED", "WAITING_INPUT", "FAILED", "CANCELLED"])),
      held: sometimes(fc.boolean()),
      caseKey: sometimes(fc.constantFrom("b1", "B2")),
    });
    const property = async (filter, { client, sees }, first) => {
      const { role, step, kinds, states, held, caseKey } = filter;
      const expected = all.filter(
        (task) =>
          sees(task) &&
          roleOf(task) === (role ?? roleOf(task)) &&
          task.step === (step ?? task.step) &&
          (kinds?.includes(task.kind) ?? true) &&
          (states?.includes(task.state) ?? true) &&
          task.held === (held ?? task.held) &&
          keyOf(task) === (caseKey?.toUpperCase() ?? keyOf(task)),
      );
      const written = Object.entries(filter)
        .filter(([, value]) => value !== undefined)
        .map(
          ([name, value]) =>
            `${name}: ${Array.isArray(value) ? `[${value.join()}]` : JSON.stringify(value)}`,
        );
      const found = await everyPage(
        client,
        `tasks(first: ${first}, after: $after ${written.join()}) ${page("id")}`,
      );
      expect(found).to.deep.equal({
        nodes: expected.map(({ id }) => ({ id })),
        totalCount: expected.length,
      });
    };
    await fc.assert(
      fc.asyncProperty(
        filters,
        fc.constantFrom(...viewers),
        fc.integer({ min: 2, max: 9 }),
        property,
      ),
      { seed: 5, numRuns: 80 },
    );
  });

  it("match facts by equality, in their canonical form", async () => {
    expect(await caseKeys(`facts: { price: 1.5, no: " b1" }`)).to.deep.equal(["B1"]);
    expect(await caseKeys(`facts: { tags: ["a"] }`)).to.deep.equal(["B2"]);
    expect(await caseKeys(`type: "BOOKING", facts: { tags: [], cutOff: null }`)).to.deep.equal([
      "B4",
      "B3",
    ]);
    expect(
      await admin.refusal(`{ cases(facts: { price: "dear" }) { totalCount } }`),
    ).to.deep.include({
      code: "BAD_USER_INPUT",
      path: ["facts", "price"],
    });
  });

  it("leave out the cases of channels unless they are asked for", async () => {
    expect(await caseKeys("first: 9")).to.deep.equal(["B1", "B4", "B3", "B2", "B1"]);
    expect(await caseKeys(`type: "$channel"`)).to.deep.equal(["CHAT,t"]);
  });

  it("filter instances, deliveries, dispatches and alerts", async () => {
    const { startedAt } = await admin.get(
      `{ processInstance(id: "${bookings[1].process}") { startedAt } }`,
    );
    expect(await count(`processInstances(process: "SHIPPING")`)).to.equal(4);
    expect(
      await count(`processInstances(process: "SHIPPING", states: [CANCELLED, FAILED])`),
    ).to.equal(1);
    expect(await count(`processInstances(releaseNumber: 2)`)).to.equal(0);
    expect(await count(`processInstances(startedBefore: "${startedAt}")`)).to.equal(1);
    expect(
      await count(`processInstances(process: "SHIPPING", startedAfter: "${startedAt}")`),
    ).to.equal(2);
    expect(await count(`deliveries(channel: "ERP", states: ACCEPTED)`)).to.equal(8);
    const window = `startedAfter: "${startedAt}", startedBefore: "9999-01-01T00:00:00Z"`;
    expect(await count(`processInstances(states: HELD, ${window})`)).to.equal(1);
    expect(await count(`processInstances(states: HELD, startedBefore: "${startedAt}")`)).to.equal(
      1,
    );
    expect(await count(`deliveries(states: SENT)`)).to.equal(0);
    expect(await count(`dispatches(kinds: ASSIGN)`)).to.equal(6);
    expect(await count(`tasks(assignee: "dana", caseType: "BOOKING")`)).to.equal(1);
    expect((await count(`alerts`)) + (await count(`alerts(open: false)`))).to.equal(
      await count(`alerts(open: null)`),
    );
    const ignored = await admin.get(`{ dispatches(kinds: IGNORE) { nodes { message reason } } }`);
    expect(ignored.nodes).to.deep.equal([
      { message: null, reason: "NO_ROUTE" },
      { message: "Paid", reason: "NO_MATCH" },
    ]);
  });

  it("give open reviews, and what is inside an instance, oldest first", async () => {
    const reviews = await everyPage(admin, `reviews(first: 2, after: $after) ${page("id")}`);
    expect(reviews.nodes).to.deep.equal(
      bookings.slice(0, 3).map(({ tasks }) => tasks.checked.review),
    );
    const selection = `processInstance(id: "${bookings[0].process}") { workflowInstances(first: 3, after: $after) ${page("workflow")} }`;
    const { nodes, totalCount } = await everyPage(admin, selection, (it) => it.workflowInstances);
    expect(nodes.map(({ workflow }) => workflow).join()).to.equal(
      "CHECK,SIGN,WEIGH,STAMP,CONFIRM,QUOTE,BILL",
    );
    expect(totalCount).to.equal(7);
  });

  it("page a case's events as the feed does", async () => {
    const events =
      "{ edges { cursor node { cursor kind } } pageInfo { hasNextPage hasPreviousPage } }";
    const own = await everyPage(
      admin,
      `case(type: "BOOKING", key: "b2") { events(first: 7, after: $after) ${events} }`,
      (it) => it.events,
    );
    const fed = await everyPage(
      admin,
      `events(filter: { caseKey: "b2" }, after: $after) ${events}`,
    );
    expect(own.nodes.length).to.be.above(20);
    expect(own.nodes).to.deep.equal(fed.nodes);
  });

  it("take no more statements for a larger page", async () => {
    const { pool } = api.database;
    const statementsFor = async (first) => {
      const texts = [];
      const original = pool.query.bind(pool);
      pool.query = (...call) => (texts.push(call[0]), original(...call));
      await admin
        .get(
          `{ cases(type: "BOOKING", first: ${first}) { nodes { events { nodes { kind } }
        processInstances { workflowInstances { totalCount nodes { tasks { totalCount nodes {
          ${TASK} resultSchema delivery { task { id } } } } } } } } } }`,
        )
        .finally(() => (pool.query = original));
      return texts.filter((text) => /wanted|waybill\.cases/.test(text)).length;
    };
    expect(await statementsFor(4))
      .to.equal(await statementsFor(1))
      .and.within(5, 13);
  });

  it("refuse a bad cursor, size or text, naming the argument", async () => {
    for (const [given, name] of [
      [`after: "nonsense"`, "after"],
      ["first: -1", "first"],
      [`step: "a\\u0000"`, "step"],
    ]) {
      expect(await admin.refusal(`{ tasks(${given}) { totalCount } }`)).to.deep.include({
        code: "BAD_USER_INPUT",
        path: [name],
      });
    }
    expect(
      await admin.get("{ cases(first: 0) { nodes { id } pageInfo { hasNextPage endCursor } } }"),
    ).to.deep.equal({
      nodes: [],
      pageInfo: { hasNextPage: true, endCursor: null },
    });
  });

  it("find each node by its id, and nothing by an id of another type", async () => {
    const [{ id, process, workflows, tasks, dispatch }] = bookings;
    const ids = {
      Case: id,
      ProcessInstance: process,
      WorkflowInstance: workflows.SIGN,
      Task: tasks.checked.id,
      Review: tasks.checked.review.id,
      Delivery: tasks.notice.delivery.id,
      Dispatch: dispatch,
    };
    for (const [__typename, id] of Object.entries(ids)) {
      expect(await admin.get(`{ node(id: "${id}") { __typename id } }`)).to.deep.equal({
        __typename,
        id,
      });
    }
    expect(await admin.get(`{ task(id: "${process}") { id } }`)).to.equal(null);
    expect(await admin.get(`{ node(id: "nonsense") { id } }`)).to.equal(null);
  });

  it("show and match the default of a fact that was declared later", async () => {
    const other = await api.tenant();
    await other.admin.publish("Opened", { no: "B1", customer: "acme" });
    await other.deploy(PACK.replace(`margin: Text = ""`, `margin: Text = "", lane: Text = "east"`));
    const { nodes } = await other.admin.get(
      `{ cases(facts: { lane: "east" }) { nodes { facts } } }`,
    );
    expect(nodes.map(({ facts }) => facts.lane)).to.deep.equal(["east"]);
  });
});
