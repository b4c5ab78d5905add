import { expect } from "chai";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";

const nest = (times, inner = "id") =>
  `${"processInstances { case { ".repeat(times)}${inner}${" } }".repeat(times)}`;
const wide = (times) =>
  `${"tasks(first: 500) { nodes { workflowInstance { ".repeat(times)}id${" } } }".repeat(times)}`;
const doubling = Array.from(
  { length: 14 },
  (_, n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`,
);
const message = `{ message: "Paid", payload: {} }`;
const aliased = (times, field) =>
  Array.from({ length: times }, (_, n) => `a${n}: ${field}`).join(" ");
const EVALUATE = `evaluate(decision: "Band", input: {}) { result }`;

const QUERIES = [
  ["QUERY_REPEATS", `{ ${aliased(2, "draft(files: []) { scenarios { name } }")} }`],
  ["QUERY_REPEATS", `{ draft(files: []) { ${aliased(2, `play(scenario: "s") { line }`)} } }`],
  ["QUERY_REPEATS", `mutation { ${aliased(2, "deploy(files: [], dryRun: true) { __typename }")} }`],
  [
    "QUERY_REPEATS",
    `mutation { deploy(files: [], dryRun: true) { ...Twice } }
    fragment Twice on Deployment { ${aliased(2, "migrations { __typename }")} }`,
  ],
  ["QUERY_EVALUATIONS", `{ ${aliased(101, EVALUATE)} }`],
  ["QUERY_EVALUATIONS", `{ draft(files: []) { ${aliased(101, EVALUATE)} } }`],
  ["PAGE", "{ cases(first: 501) { totalCount } }"],
  ["PAGE", `mutation { claimTasks(skills: "Weigh", limit: 501) { taskId } }`],
  ["CLAIM_WAIT_SECONDS", `mutation { claimTasks(skills: "Weigh", waitSeconds: 301) { taskId } }`],
  ["LEASE_SECONDS", `mutation { claimTasks(skills: "Weigh", leaseSeconds: 90000) { taskId } }`],
  ["PUBLISH_MANY", `mutation { publishMany(inputs: [${message.repeat(1001)}]) { error } }`],
  ["QUERY_DEPTH", `{ cases { nodes { ${nest(9)} } } }`],
  [
    "QUERY_DEPTH",
    `{ cases { nodes { ${nest(5, "...More")} } } } fragment More on Case { ${nest(5)} }`,
  ],
  ["QUERY_DEPTH", `{ cases { nodes { ${nest(20_000)} } } }`],
  ["QUERY_COST", `{ ${wide(4)} }`],
  ["QUERY_COST", `{ ...F0 } ${doubling.join(" ")} fragment F14 on Query { cursor }`],
  ["QUERY_FIELDS", `{ ${"cursor ".repeat(50_000)} }`],
  ["QUERY_TOKENS", `{ cases(facts: [${"1 ".repeat(200_000)}]) { totalCount } }`],
  ["VALUE_DEPTH", `{ cases(facts: ${"[".repeat(20_000)}${"]".repeat(20_000)}) { totalCount } }`],
];

describe("a limit", () => {
  const api = useApi();
  const tight = useApi(
    { limits: { requestsPerSecond: 20, subscriptions: 2, queryItems: 12 } },
    api,
  );
  let home, admin;
  before(async () => {
    home = await api.tenant();
    admin = home.admin;
  });

  function expectLimit(error, name) {
    expect(error.code, error.message).to.equal("LIMIT_EXCEEDED");
    expect(error.message).to.include(`WAYBILL_LIMIT_${name}`);
  }

  for (const [name, query] of QUERIES) {
    it(`${name} refuses ${query.slice(0, 40)}… on both transports`, async () => {
      expectLimit(await admin.refusal(query), name);
      const overSocket = admin.subscribe(query);
      expectLimit(await until(() => overSocket.error), name);
    });
  }

  it("weighs a query again when its variables make it cost more", async () => {
    const query = `query ($first: Int, $deep: Boolean!) {
      cases(first: $first) { nodes { events(first: $first) { nodes { case {
        events(first: $first) { nodes { case @include(if: $deep) {
          events(first: $first) { nodes { kind } }
        } } }
      } } } } }
    }`;
    const cheap = [
      { first: 2, deep: true },
      { first: 200, deep: false },
    ];
    for (const variables of cheap) {
      await admin.get(query, variables);
      expectLimit(await admin.refusal(query, { first: 200, deep: true }), "QUERY_COST");
    }
  });

  it("counts as one the mentions of a costly field that are merged", async () => {
    const query = "{ draft(files: []) { scenarios { name } } draft(files: []) { __typename } }";
    expect(await admin.get(query)).to.deep.equal({ scenarios: [], __typename: "Draft" });
  });

  it("refuses a request that is too large", async () => {
    const { status, errors } = await admin.ask("{ cursor }", { padding: "x".repeat(11 * 2 ** 20) });
    expect(status).to.equal(413);
    expectLimit({ ...errors[0], ...errors[0].extensions }, "REQUEST_BYTES");
  });

  it("refuses a variable that is nested too deep, wherever it is given", async () => {
    const { tasks } = await home.book("DEEP");
    const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
    for (const query of [
      `mutation ($v: JSON) { finishTask(id: "${tasks.sign.id}", result: $v) { id } }`,
      `mutation ($v: JSON!) { publish(input: { message: "Paid", payload: $v }) { duplicate } }`,
      `query ($v: JSON!) { evaluate(decision: "Band", input: $v) { result } }`,
    ]) {
      const body = `{"query": ${JSON.stringify(query)}, "variables": {"v": ${deep}}}`;
      const { errors } = await (
        await fetch(`${api.url}/graphql`, { method: "POST", headers: admin.headers, body })
      ).json();
      expectLimit({ ...errors[0], ...errors[0].extensions }, "VALUE_DEPTH");
    }
  });

  it("lets a full page of cases with their instances and tasks through", async () => {
    await home.book("WIDE");
    const { nodes } = await admin.get(`{ cases(first: 500) { nodes { facts processInstances { state
      workflowInstances { nodes { state tasks { nodes { id step state input result executions { state } } } } } } } } }`);
    expect(nodes[0].processInstances[0].workflowInstances.nodes).to.have.length(7);
  });

  it("bounds the items of one answer", async () => {
    await home.book("MANY");
    const query = `{ case(type: "BOOKING", key: "MANY") { processInstances { workflowInstances { nodes { tasks { nodes { id } } } } } } }`;
    expectLimit(await tight.as(admin.bearer).refusal(query), "QUERY_ITEMS");
  });

  it("slows one caller, and no other", async () => {
    const [eager, calm] = await Promise.all(
      ["eager", "calm"].map((subject) => home.caller({ subject })),
    );
    const ask = ({ bearer }) => tight.as(bearer).ask("{ me { subject } }");
    const { errors } = await until(async () =>
      (await Promise.all(Array.from({ length: 45 }, () => ask(eager)))).find(
        ({ status }) => status === 429,
      ),
    );
    expectLimit({ ...errors[0], ...errors[0].extensions }, "REQUESTS_PER_SECOND");
    expect((await ask(calm)).status).to.equal(200);
    await until(async () => (await ask(eager)).status === 200);
  });

  it("counts a caller's subscriptions over all their sockets, and frees one that ends", async () => {
    const { bearer } = await home.caller({ subject: "watcher", grants: ["read"] });
    const open = async () => {
      const stream = tight
        .as(bearer)
        .subscribe(`subscription { caseChanged(type: "BOOKING", key: "SEEN") { id } }`);
      await until(() => stream.error ?? stream.items[0]);
      return stream;
    };
    await admin.publish("Opened", { no: "SEEN", customer: "a" });
    const [first] = [await open(), await open()];
    expectLimit((await open()).error, "SUBSCRIPTIONS");
    first.stop();
    await until(async () => !(await open()).error);
  });
});
