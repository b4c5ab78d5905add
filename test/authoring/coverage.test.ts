import { expect } from "chai";
import { Reached } from "../../src/authoring/scenarios/reached.js";
import { targetsOf } from "../../src/authoring/scenarios/targets.js";
import { runScenario } from "../../src/authoring/scenarios/run-scenario.js";
import { compile } from "../../src/compiler/compile.js";
import { link } from "../../src/rules/link.js";

const PACK = `case C key no { no: Code }
message Go for C { no: Code, size: Int }
role R { owner "r" }
channel CHAT(text: Text)
decision Band(size: Int) -> Int first {
  when < 5 then 1
  when < 9 then 2
  otherwise 3
}
workflow W(size: Int) for C owner R on failure hold {
  outcome DONE
  if Band(size) == 1 {
    each all = n in [1] join all { sleep inner = 1h  after 1d { sleep late = 1h } }
  } else {
    repeat rounds up to 2 { sleep other = 1h } until true
  }
  complete DONE
}
process P for C on failure hold {
  begin on Go as go { start W(size: go.size) }
  rule done on W.DONE { complete }
}
router ROUTER for CHAT as post owner R {
  rule hello when post.text == "hello" { ignore "a greeting" }
  rule rest { if post.text == "x" { ignore "x" } }
}`;

async function cover(...scenarioLines) {
  const tests = scenarioLines.map((lines, index) => `scenario "${index}" { ${lines} }`).join("\n");
  const files = [{ path: "pack.way", text: `${PACK}\n${tests}` }];
  const { program, scenarios, diagnostics } = compile(files);
  expect(program, JSON.stringify(diagnostics)).not.to.equal(null);
  const [linked, reached] = [link(program), new Reached()];
  const release = { number: 1, program, versions: {}, linked: reached.watch(linked) };
  for (const scenario of scenarios) {
    const played = (_, stage) => reached.add(stage);
    expect((await runScenario(scenario, { release, config: {}, played })).error).to.equal(null);
  }
  return targetsOf(files, linked, reached);
}

const reachedBy = async (...lines) =>
  (await cover(...lines)).filter((it) => it.isReached).map(({ kind, name }) => `${kind} ${name}`);

describe("coverage", () => {
  it("counts a flow's step once, as reached if any call reaches it", async () => {
    const scenario = `publish Go(no: "A", size: 1) }
      flow Nap(long: Bool) { if long { sleep much = 1d } else { sleep little = 1h }  return }
      flow Rest() { call nap = Nap(false)  return }
      workflow V() for C owner R { outcome DONE  call rest = Rest()  call nap = Nap(true)  complete DONE }
      process Q for C { begin on Go { start V() }`;
    const targets = (await cover(scenario)).filter(({ definition }) => definition === "Nap");
    expect(targets.map(({ name, isReached }) => `${name} ${isReached}`)).to.eql([
      "much false",
      "little true",
    ]);
  });

  it("counts a schedule as reached when it fires", async () => {
    const scenario = `advance 1d }
      schedule DAILY "0 2 * * *" in "UTC" { alert "day" }
      schedule JUNE "0 2 1 6 *" in "UTC" { alert "June"`;
    const targets = (await cover(scenario)).filter(({ kind }) => kind === "schedule");
    expect(targets.map(({ name, isReached }) => `${name} ${isReached}`)).to.eql([
      "DAILY true",
      "JUNE false",
    ]);
  });

  it("knows each step, rule and row, with its line, and none is reached by nothing", async () => {
    const targets = await cover();
    expect(targets.map(({ name, line }) => `${line} ${name}`).join()).to.equal(
      "6 1,7 2,8 otherwise,13 all,13 inner,13 late,15 rounds,15 other,20 begin Go,21 done,24 hello,25 rest",
    );
    expect(targets.filter(({ isReached }) => isReached)).to.deep.equal([]);
  });

  it("adds up what the scenarios reach", async () => {
    const small = 'publish Go(no: "A", size: 1)';
    const some = ["row 1", "step all", "step inner", "rule begin Go"];
    expect(await reachedBy(small)).to.deep.equal(some);
    const more = ["row otherwise", "step rounds", "step other", "rule done"];
    const large = 'publish Go(no: "A", size: 10) advance 1h';
    expect(await reachedBy(small, large)).to.have.members([...some, ...more]);
  });

  it("counts a row that an expectation calls", async () => {
    expect(await reachedBy("expect Band(7) == 2")).to.deep.equal(["row 2"]);
  });

  it("counts only the rule of a router that ran", async () => {
    expect(await reachedBy('post CHAT(text: "hello")')).to.deep.equal(["rule hello"]);
    expect(await reachedBy('post CHAT(text: "bye")')).to.deep.equal(["rule rest"]);
  });
});
