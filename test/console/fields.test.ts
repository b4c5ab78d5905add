import { readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "chai";
import { openFolder } from "../../src/app/folder.js";
import { useApi } from "../api/support/api.js";
import { PACK } from "../api/support/pack.js";
import { folderWith } from "../support/folder.js";

const HOUR_MS = 3_600_000;
const inHours = (hours) => new Date(Date.now() + hours * HOUR_MS).toISOString();

const PLAY = `query ($files: [SourceFile!]!) { draft(files: $files) {
  play(scenario: "s") { text failure moved tallies { definition counts { step state count } } }
} }`;
const withScenario = (lines) => ({
  files: [{ path: "pack.way", text: `${PACK} scenario "s" {\n${lines.join("\n")}\n}` }],
});
const BOOKED = `publish Booked(no: "B1", customer: "acme", margin: "m")`;
const stateOf = ({ tallies }, workflow) =>
  tallies.find(({ definition }) => definition === workflow).counts[0].state;

describe("the fields that the console reads", () => {
  const api = useApi({ limits: { scenarioSeconds: 1 } });
  let home, shipper, agent;

  before(async () => {
    home = await api.tenant();
    shipper = await home.caller({ roles: ["SHIPPER"], party: "acme" });
    agent = await home.caller({ roles: ["AGENT"], party: "acme" });
    await home.book("B1");
    await home.book("B2", { customer: "rival" });
    await home.book("B3");
    await home.admin.publish("Withdrawn", { no: "B3" });
  });

  it("count only what the caller may see", async () => {
    const counts = "{ processCounts { state count } }";
    const cancelled = { state: "CANCELLED", count: 1 };
    expect(await home.admin.get(counts)).to.deep.equal([cancelled, { state: "HELD", count: 2 }]);
    expect(await shipper.get(counts)).to.deep.equal([cancelled, { state: "HELD", count: 1 }]);

    const periods = `{ throughput(from: "${inHours(-1.5)}", seconds: 3600, first: 3) { started cancelled } }`;
    const quiet = { started: 0, cancelled: 0 };
    expect(await home.admin.get(periods)).to.deep.equal([
      quiet,
      { started: 3, cancelled: 1 },
      quiet,
    ]);
    expect(await shipper.get(periods)).to.deep.equal([quiet, { started: 2, cancelled: 1 }, quiet]);
  });

  it("refuse periods of no length, and too many", async () => {
    const refusal = (rest) =>
      home.admin.refusal(`{ throughput(from: "${inHours(0)}", ${rest}) { from } }`);
    expect(await refusal("seconds: 0, first: 1")).to.include({ code: "BAD_USER_INPUT" });
    expect(await refusal("seconds: 1, first: 501")).to.include({ code: "LIMIT_EXCEEDED" });
  });

  it("find the tasks that are due by a time, among the caller's own", async () => {
    const due = (hours) => `{ overdueTasks(by: "${inHours(hours)}") { step } }`;
    expect(await home.admin.get(due(23))).to.deep.equal([]);
    expect(await home.admin.get(due(25))).to.have.length(8);
    expect(await agent.get(due(25))).to.deep.equal([{ step: "confirm" }]);
    const count = `{ overdueTaskCount(by: "${inHours(25)}") }`;
    expect([await home.admin.get(count), await agent.get(count)]).to.deep.equal([8, 1]);
  });

  it("count the open steps of a workflow, and the live workflows of a process", async () => {
    const live = (name) =>
      home.admin.get(`{ liveCounts(definition: "${name}") { step state count } }`);
    expect(await live("STAMP")).to.deep.equal([{ step: "stamp", state: "HELD", count: 2 }]);
    expect(await live("QUOTE")).to.deep.equal([]);
    expect(await live("SHIPPING")).to.deep.include({
      step: "workflow SIGN",
      state: "RUNNING",
      count: 2,
    });
  });

  it("count no step of another role's workflow", async () => {
    const { processInstances } = await agent.get(`{ case(type: "BOOKING", key: "B1") {
      processInstances { workflowInstances { nodes { stepCounts { step } } } } } }`);
    const steps = processInstances[0].workflowInstances.nodes.flatMap((it) => it.stepCounts);
    expect(steps).to.deep.equal([{ step: "confirm" }]);
    const count = `{ overdueTaskCount(by: "${inHours(25)}") }`;
    expect([await home.admin.get(count), await agent.get(count)]).to.deep.equal([8, 1]);
  });

  it("describe only the facts that the caller reads", async () => {
    const [booking, ...others] = await agent.get("{ caseTypes { name schema worked } }");
    expect(others).to.deep.equal([]);
    expect(booking.schema.properties).to.have.keys("no", "price");
    expect(booking.worked).to.equal(true);
  });

  it("give the comments of a function's parameters, and of their fields", async () => {
    const text = `type Box {\n/// In tonnes.\nweight: Int }
      function heavy(\n/// As packed.\nbox: Box) -> Bool = box.weight > 20`;
    const { outlines } = await home.admin.get(
      "query ($files: [SourceFile!]!) { draft(files: $files) { outlines { inputSchema } } }",
      { files: [{ path: "a.way", text }] },
    );
    const { box } = outlines.find((it) => it.inputSchema).inputSchema.properties;
    expect([box["x-doc"], box.properties.weight["x-doc"]]).to.deep.equal([
      "As packed.",
      "In tonnes.",
    ]);
  });

  it("rebuild a release's files so that they compile to the same release", async () => {
    const files = await home.admin.get("{ sources { path text } }");
    const deploy = `mutation ($files: [SourceFile!]!) { deploy(files: $files) { release { number } } }`;
    expect(await home.admin.get(deploy, { files })).to.deep.equal({ release: { number: 1 } });
  });

  it("play a scenario as far as the line that fails, and run no handler of a real server", async () => {
    const lines = [BOOKED, "expect quote is SUCCEEDED", "advance 1h"];
    const { play } = await home.admin.get(PLAY, withScenario(lines));
    expect(play.map(({ text }) => text)).to.deep.equal(lines.slice(0, 2));
    expect(stateOf(play[0], "QUOTE")).to.equal("PLANNED");
    expect(play[1].failure).to.include("PLANNED");
  });

  it("give up on a scenario that takes too long, and name the limit", async () => {
    const text = `case C key no { no: Code } message M for C { no: Code } role R { owner "r" }
      workflow W() for C owner R on failure hold {
        outcome DONE
        each e = n in range(1, 50_000) join all { sleep z = 1s  after 1d { } }
        complete DONE
      }
      process P for C on failure hold { begin on M { start W() } }
      scenario "s" { ${Array.from({ length: 100 }, (_, no) => `publish M(no: "${no}")`).join(" ")} }`;
    const { play } = await home.admin.get(PLAY, { files: [{ path: "a.way", text }] });
    expect(play.at(-1).failure).to.include("WAYBILL_LIMIT_SCENARIO_SECONDS");
  });
});

describe("the folder under dev", () => {
  const outside = folderWith({ "other.way": "// other" });
  // A file is written under a longer name first, for which this one leaves no room.
  const unwritable = `${"x".repeat(250)}.way`;
  const dir = folderWith({
    [unwritable]: "// x",
    "e.way": "\uFEFF// e",
    "a.way": "// a",
    "sub/b.way": "// b",
    "c.way": "// c",
    "d.way": "// d",
    "notes.txt": "// notes",
  });
  symlinkSync(join(outside, "other.way"), join(dir, "away.way"));
  symlinkSync(join(dir, "notes.txt"), join(dir, "notes.way"));
  const api = useApi({ folder: { ...openFolder(dir), tenant: "developer" } });
  const SAVE = `mutation ($path: String!, $replacing: String!) {
    saveSource(path: $path, text: "// new", replacing: $replacing)
  }`;
  const textOf = (...path) => readFileSync(join(...path), "utf8");
  let home;
  before(async () => (home = await api.tenant(PACK, "developer")));

  it("is saved to, once, over the text that was read", async () => {
    const file = { path: "sub/b.way", replacing: "// b" };
    const answers = await Promise.all([home.admin.ask(SAVE, file), home.admin.ask(SAVE, file)]);
    expect(answers.map((it) => it.errors?.[0].extensions.code)).to.have.members([
      undefined,
      "CONFLICT",
    ]);
    expect(textOf(dir, "sub/b.way")).to.equal("// new");
  });

  it("takes several files, or none of them", async () => {
    const save = "mutation ($files: [SourceEdit!]!) { saveSources(files: $files) }";
    const edits = (replacing) => [
      { path: "c.way", text: "// c2", replacing: "// c" },
      { path: "d.way", text: "// d2", replacing },
    ];
    const refusal = await home.admin.refusal(save, { files: edits("// stale") });
    expect(refusal).to.include({ code: "CONFLICT" });
    expect([textOf(dir, "c.way"), textOf(dir, "d.way")]).to.deep.equal(["// c", "// d"]);
    await home.admin.get(save, { files: edits("// d") });
    expect([textOf(dir, "c.way"), textOf(dir, "d.way")]).to.deep.equal(["// c2", "// d2"]);
  });

  it("puts back what it had written, byte for byte, when a write fails", async () => {
    const files = [
      { path: "e.way", text: "// e2", replacing: "// e" },
      { path: unwritable, text: "// x2", replacing: "// x" },
    ];
    const save = "mutation ($files: [SourceEdit!]!) { saveSources(files: $files) }";
    expect((await home.admin.refusal(save, { files })).message).to.equal(
      `${unwritable} could not be written (ENAMETOOLONG), so no file was changed`,
    );
    expect([textOf(dir, "e.way"), textOf(dir, unwritable)]).to.deep.equal(["\uFEFF// e", "// x"]);
  });

  it("says whether a text is deployed, and what stands in its way", async () => {
    const standing = (text) =>
      home.admin.get(
        "query ($files: [SourceFile!]!) { draft(files: $files) { deployedAs objections { message } } }",
        { files: [{ path: "pack.way", text }] },
      );
    await home.book("B1");
    await home.admin.publish("Paid", { no: "B2" });
    expect(await standing(`${PACK} // note`)).to.deep.equal({ deployedAs: 1, objections: [] });
    expect(await standing(`${PACK} enum E { A }`)).to.deep.equal({
      deployedAs: null,
      objections: [],
    });
    const refused = await standing(PACK.replace("message Paid for BOOKING {", "$& must: Int,"));
    expect(refused.objections[0].message).to.include("must");
  });

  it("takes only its own .way files", async () => {
    const codeFor = async (path, replacing) =>
      (await home.admin.refusal(SAVE, { path, replacing })).code;
    expect(await codeFor("notes.txt", "// notes")).to.equal("NOT_FOUND");
    expect(await codeFor("new.way", "")).to.equal("NOT_FOUND");
    expect(await codeFor(relative(dir, join(outside, "other.way")), "// other")).to.equal(
      "NOT_FOUND",
    );
    expect(await codeFor("away.way", "// other")).to.equal("FORBIDDEN");
    expect(await codeFor("notes.way", "// notes")).to.equal("FORBIDDEN");
    expect([textOf(outside, "other.way"), textOf(dir, "notes.txt")]).to.deep.equal([
      "// other",
      "// notes",
    ]);
  });

  it("is closed to a reader's saves, and unknown to another tenant", async () => {
    const file = { path: "a.way", replacing: "// a" };
    const reader = await home.caller({ grants: ["read"] });
    const { admin: stranger } = await api.tenant();
    expect(await reader.refusal(SAVE, file)).to.include({ code: "FORBIDDEN" });
    expect(await stranger.refusal(SAVE, file)).to.include({ code: "FORBIDDEN" });
    expect(await stranger.get("{ sources { path } }")).to.deep.equal([{ path: "pack.way" }]);
    expect(await stranger.get("{ developing }")).to.equal(false);
  });

  it("lends its handlers to the scenarios of whoever may deploy", async () => {
    const quoted = async (caller) =>
      stateOf((await caller.get(PLAY, withScenario([BOOKED]))).play[0], "QUOTE");
    expect(await quoted(home.admin)).to.equal("SUCCEEDED");
    expect(await quoted(await home.caller({ grants: ["read"] }))).to.equal("PLANNED");
  });
});
