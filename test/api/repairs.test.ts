import { expect } from "chai";
import { verifyDatabase } from "../../src/store/verify.js";
import { waybill } from "../support/cli.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";

const pack = (wait = "paper") => `
case JOB key no { no: Code, ref: Int = 0 }
message Go for JOB { no: Code }
message Paper for JOB keep 0s { no: Code, ref: Int }
message Bill for JOB { no: Code, by: Int = 1 }
role DESK { owner "desk"  writes ref  channels MAIL }
channel MAIL(text: Text) { }
skill Pay() -> Int { executor external  unrepeatable }
workflow WORK() for JOB owner DESK on failure hold {
  outcome DONE
  sleep nap = 1d
  wait ${wait} = Paper { after 9d { fail "late" } }
  send told = MAIL(text: "got \${${wait}.ref}")
  task paid = Pay()
  complete DONE
}
workflow BILL() for JOB owner DESK on failure hold { outcome DONE  fail "no tax number" }
process P for JOB on failure hold {
  begin on Go { start WORK() }
  rule bill on Bill as bill { set case.ref = 1 % bill.by  start BILL() }
}`;

const JOB = `{ case(type: "JOB", key: "J") { processInstances {
  id state onResume { workflow rule dismissible alert { id } }
  workflowInstances { nodes { id workflow tasks { nodes { id step state input dueAt } } } }
} } }`;
const REWIND = `mutation ($id: ID!, $dryRun: Boolean) {
  rewindWorkflow(id: $id, toStep: "nap", reason: "again", dryRun: $dryRun) {
    dryRun cancels { name } offersAgain { name count } warnings
  }
}`;

describe("repairs through the API", () => {
  const api = useApi();
  let home, admin;
  const process = async () => (await admin.get(JOB)).processInstances[0];
  const work = async () =>
    (await process()).workflowInstances.nodes.find((it) => it.workflow === "WORK");
  const tasksOf = async (step) => (await work()).tasks.nodes.filter((it) => it.step === step);
  const open = async (step) =>
    (await tasksOf(step)).find((it) => it.state !== "SUCCEEDED" && it.state !== "CANCELLED");
  const skipNap = async () =>
    admin.get(
      `mutation { skipStep(taskId: "${(await open("nap")).id}", reason: "now") { state } }`,
    );
  const audit = async (kind) =>
    (await admin.get(`{ events(filter: { kinds: ${kind} }) { nodes { actor data } } }`)).nodes;

  beforeEach(async () => {
    ({ admin } = home = await api.tenant(pack()));
    await admin.publish("Go", { no: "J" });
  });
  afterEach(async () => {
    expect(await verifyDatabase(api.database)).to.eql([]);
    expect(await replayServer({ url: api.url, key: admin.bearer })).to.include({ J: "same" });
  });

  it("move a timer, audit that, and say what happened first if it is too late", async () => {
    const { id } = await open("nap");
    const move = (to) =>
      `mutation { moveTimer(taskId: "${id}", to: "${to}", reason: "asked") { dueAt } }`;
    expect(await admin.get(move("2099-01-01T00:00:00Z"))).to.eql({
      dueAt: "2099-01-01T00:00:00.000Z",
    });
    await admin.get(move(new Date(Date.now() + 50).toISOString()));
    await until(() => open("paper"));
    const { code, message } = await admin.refusal(move("2099-01-01T00:00:00Z"));
    expect([code, message]).to.satisfy(
      ([a, b]) => a === "CONFLICT" && /ended, as SUCCEEDED at/.test(b),
    );
    expect((await audit("TIMER_MOVED"))[0]).to.nested.include({
      actor: "root",
      "data.reason": "asked",
    });
  });

  it("rewind past a renamed wait, warn of what repeats, and offer its message again", async () => {
    await skipNap();
    await admin.publish("Paper", { no: "J", ref: 7 }, { id: "paper-1" });
    await admin.get(`mutation { claimTasks(skills: "Pay") { taskId } }`);
    await home.deploy(pack("sheet"));
    const { id: instanceId } = await process();
    // The send's delivery may change the instance between the two requests.
    await until(async () => {
      const { version } = await admin.get(`{ processInstance(id: "${instanceId}") { version } }`);
      const [{ state }] = await admin.get(`mutation { migrate(input: {
        instances: { id: "${instanceId}", expectedVersion: ${version} }, toRelease: 2, reason: "why",
        renames: { from: "WORK.paper", to: "WORK.sheet" } }) { state } }`);
      return state === "MIGRATED";
    });

    const { id } = await work();
    const plan = await admin.get(REWIND, { id, dryRun: true });
    expect(plan).to.deep.include({
      cancels: [{ name: "paid" }],
      offersAgain: [{ name: "Paper", count: 1 }],
    });
    expect(plan.warnings.join()).to.match(/send to MAIL again.*Pay again, which is unrepeatable/);
    expect(await audit("WORKFLOW_REWOUND")).to.eql([]);
    expect(await admin.get(REWIND, { id })).to.eql({ ...plan, dryRun: false });
    expect((await admin.get(REWIND, { id })).offersAgain).to.eql([]);

    await skipNap();
    expect((await tasksOf("told")).map(({ input }) => input.text)).to.eql(["got 7", "got 7"]);
    expect(
      (await admin.publish("Paper", { no: "J", ref: 7 }, { id: "paper-1" })).duplicate,
    ).to.equal(true);
    expect((await admin.get(REWIND, { id })).offersAgain).to.eql([{ name: "Paper", count: 1 }]);
    expect((await audit("WORKFLOW_REWOUND"))[0].actor).to.equal("root");
  });

  it("show what resuming would start again, and dismiss some of it instead", async () => {
    for (const by of [1, 1, 0]) await admin.publish("Bill", { no: "J", by });
    const { id, onResume } = await process();
    expect(onResume.map((it) => [it.workflow ?? it.rule, it.dismissible])).to.eql([
      ["BILL", true],
      ["BILL", true],
      ["bill", true],
    ]);
    const dismiss = (more = "") =>
      `mutation { dismissFailures(id: "${id}", reason: "paid by hand" ${more}) { state } }`;
    expect(await admin.get(dismiss(`alerts: "${onResume[0].alert.id}"`))).to.eql({ state: "HELD" });
    expect((await process()).onResume).to.eql(onResume.slice(1));
    expect(await admin.get(dismiss())).to.eql({ state: "RUNNING" });
    expect((await admin.refusal(dismiss())).code).to.equal("CONFLICT");
    expect((await process()).workflowInstances.nodes).to.have.length(3);
    expect((await audit("FAILURE_DISMISSED")).map(({ data }) => data.what)).to.eql([
      "BILL",
      "BILL",
      "bill",
    ]);
  });

  it("name steps on the command line, with no ids", async () => {
    const env = { WAYBILL_URL: api.url, WAYBILL_KEY: admin.bearer };
    const run = async (action, ...words) => {
      const { stdout, stderr } = await waybill(["case", action, "JOB", "j", ...words], { env });
      return stdout + stderr;
    };
    const why = ["--reason", "asked"];
    expect(await run("skip", "--step", "napp", ...why)).to.match(/has reached napp.*nap/);
    await run("move-timer", "--step", "WORK.nap", "--to", "2001-01-01T07:00:00+07:00", ...why);
    await until(() => open("paper"));
    await run("skip", "--step", "paper", "--result", '{"no": "J", "ref": 7}', ...why);
    expect((await tasksOf("told"))[0].input).to.eql({ text: "got 7" });
    expect(await run("rewind", "--step", "nap", "--dry-run")).to.match(
      /^Cancels: paid\n.*\nDoes again: nap, paper, told, paid\n.*\nWarning: .*told.*dry run/s,
    );

    await admin.publish("Bill", { no: "J" });
    expect(await run("resume", "--dry-run")).to.match(/^Starts BILL again: .*no tax number/);
    expect(await run("dismiss", ...why)).to.equal("Dismissed. The process is RUNNING.\n");
  });

  it("act on the cases that a filter finds, with a result for each", async () => {
    const env = { WAYBILL_URL: api.url, WAYBILL_KEY: admin.bearer };
    for (const no of ["K", "L"]) await admin.publish("Go", { no });
    for (const no of ["J", "K"]) await admin.publish("Bill", { no });
    const pause = ["cases", "pause", "--type", "JOB", "--where", '{"no": {"ne": "J"}}'];
    expect((await waybill(pause, { env })).stdout).to.match(/^JOB "L"\nJOB "K"\n2 cases/);
    expect(await admin.get("{ pauses { target } }")).to.eql([]);
    const applied = await waybill([...pause, "--apply", "--reason", "off"], { env });
    expect(applied.stdout).to.include("2 done, 0 refused");

    const ids = (await admin.get("{ cases { nodes { id } } }")).nodes.map(({ id }) => id).reverse();
    const act = async (action) => {
      const query = `mutation ($ids: [ID!]!) {
        actOnCases(ids: $ids, action: ${action}, reason: "so") { count errorCode }
      }`;
      const results = await admin.get(query, { ids: [...ids, "nonsense"] });
      return results.map(({ count, errorCode }) => errorCode ?? count);
    };
    expect(await act("UNPAUSE")).to.eql(["CONFLICT", 1, 1, "NOT_FOUND"]);
    expect(await act("RETRY")).to.eql([1, 1, "CONFLICT", "NOT_FOUND"]);
    expect(await act("CANCEL")).to.eql([1, 1, 1, "NOT_FOUND"]);
    expect(await act("PAUSE")).to.eql(["CONFLICT", "CONFLICT", "CONFLICT", "NOT_FOUND"]);
  });
});
