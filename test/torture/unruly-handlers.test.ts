import { expect } from "chai";
import { startServer } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";
import { clientOf, PUBLISH } from "./client.js";
import { deploy, prepareDatabase, violations } from "./prepare.js";

const PACK = `
case JOB key no { no: Code, items: [Int] = [1, 2] }
message Begin for JOB { no: Code, skill: Text }
role DESK { owner "desk", reads items }
skill Unruly(items: [Int]) -> Text { executor code, attempts 1, timeout 2s }
skill Patient(items: [Int]) -> Text { executor code, attempts 1 }
skill Rare -> Text { executor code }
workflow WORKING(skill: Text) for JOB owner DESK on failure hold {
  outcome DONE
  if skill == "Unruly" { task unruly = Unruly(items: case.items) }
  if skill == "Patient" { task patient = Patient(items: case.items) }
  if skill == "Rare" { task rare = Rare() }
  complete DONE
}
process WORK for JOB on failure hold { begin on Begin as job { start WORKING(skill: job.skill) } }`;

/** By case: what its handler does, and the error that its task must end with. */
const MISDEEDS = {
  NULL: ["throw null", "the handler threw null"],
  SYMBOL: ["throw Symbol('odd')", "the handler threw Symbol(odd)"],
  UNREADABLE: ["throw unreadable()", "the handler threw"],
  HANG: ["return new Promise(() => {})", "timed out"],
  HUGE: ["return 'x'.repeat(50 * 2 ** 20)", "WAYBILL_LIMIT_VALUE_BYTES"],
  MEDDLE: ["input.items.push(3); task.facts.items.push(3); throw 'meddled'", "meddled"],
  STRAY: ["return fromTimer(new Error('from a timer'))", "timed out"],
  STRAY_NULL: ["return fromTimer(null)", "timed out"],
  STRAY_UNREADABLE: ["return fromTimer(unreadable())", "timed out"],
  STRAY_GETTER: ["return fromTimer(trapped())", "timed out"],
  STRAY_REJECTION: ["Promise.reject(unreadable()); return new Promise(() => {})", "timed out"],
};

/** `Patient` runs from before the first misdeed until its process is told to stop. */
const CONFIG = `
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
const fromTimer = (thrown) => new Promise(() => setTimeout(() => { throw thrown }));
const trapped = () => Object.defineProperty(new Error(), "message", { get() { throw 1 } });
function unreadable() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}
const misdeeds = {
  ${Object.entries(MISDEEDS)
    .map(([no, [body]]) => `${no}(input, task) { ${body} }`)
    .join(",\n")}
};
export default { handlers: {
  Unruly: (input, task) => misdeeds[task.caseKey[0]](input, task),
  async Patient(input, task) {
    await once(process, "SIGTERM");
    await sleep(200);
    return JSON.stringify([input.items, task.facts.items]);
  },
} };`;

const TASK = `query ($no: String!) { tasks(caseType: "JOB", caseKey: [$no]) { nodes {
  state input result error executions { state }
} } }`;
const ALERTS = "{ alerts { nodes { text case { key } } } }";

describe("a worker process @long", () => {
  const env = {};
  const servers = [];
  let client;
  let worker;

  async function serve(part, config) {
    const pack = folderWith(config && { "waybill.config.mjs": config });
    servers.push(await startServer(["serve", pack, "--only", part], { env }));
    return servers.at(-1);
  }
  const begin = (no, skill) =>
    client.get(PUBLISH, { input: { message: "Begin", payload: { no, skill } } });
  const taskOf = (no, state) =>
    until(async () => (await client.get(TASK, { no })).nodes.find((task) => task.state === state));
  const alertOf = async (no) =>
    (await client.get(ALERTS)).nodes.find((alert) => alert.case.key[0] === no);

  before(async () => {
    env.DATABASE_URL = await freshDatabase();
    const key = await prepareDatabase(env.DATABASE_URL);
    let api;
    [api, worker] = await Promise.all([serve("api"), serve("worker", CONFIG)]);
    client = clientOf(api, key);
    await deploy(client, PACK);
    await begin("BYSTANDER", "Patient");
    await taskOf("BYSTANDER", "RUNNING");
    await Promise.all(Object.keys(MISDEEDS).map((no) => begin(no, "Unruly")));
  });
  after(() => Promise.all(servers.map((server) => server.stop())));

  for (const [no, [body, error]] of Object.entries(MISDEEDS)) {
    it(`fails the attempt of a handler that does \`${body}\``, async () => {
      const task = await taskOf(no, "FAILED");
      expect(task.error).to.include(error);
      expect(task.input).to.deep.equal({ items: [1, 2] });
    });
  }

  it("logs what a stray timer threw", () => {
    expect(worker.stderr()).to.include("from a timer");
  });

  it("has harmed no other case, whose attempt it finishes as it drains", async () => {
    expect(await worker.stop()).to.equal(0);
    expect(await taskOf("BYSTANDER", "SUCCEEDED")).to.deep.include({
      result: "[[1,2],[1,2]]",
      executions: [{ state: "SUCCEEDED" }],
    });
  });

  it("that has a missing handler runs the task that raised an alert for it", async () => {
    await begin("WAITING", "Rare");
    expect((await until(() => alertOf("WAITING"))).text).to.include("No live worker can run Rare");
    await taskOf("WAITING", "PLANNED");
    await serve("worker", `export default { handlers: { Rare: () => "done" } }`);
    expect((await taskOf("WAITING", "SUCCEEDED")).result).to.equal("done");
    expect(await alertOf("WAITING")).to.equal(undefined);
    expect(await violations(env.DATABASE_URL)).to.deep.equal([]);
  });
});
