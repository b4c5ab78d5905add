import { expect } from "chai";
import { runScenario } from "../../src/authoring/scenarios/run-scenario.js";
import { compile } from "../../src/compiler/compile.js";
import { link } from "../../src/rules/link.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";

/** What most of these tests have in common. */
export const COMMON = `
  case JOB key id { id: Code, log: [Text] = [], n: Int = 0, due: Instant?, items: [Text] = [] }
  message Go for JOB { id: Code }
  message Stop for JOB { id: Code }
  message Ping for JOB { id: Code, ref: Text = "", n: Int = 0 }
  message Change for JOB keep 0s { id: Code, n: Int = 0, due: Instant?, items: [Text] = [] }
  channel CHAT(text: Text) {}
  role OPS { owner "lead" reads * writes log, n, due, items channels CHAT }
  skill Do(name: Text) -> Text { executor code attempts 1 }
  skill Slow(name: Text, time: Duration) -> Text { executor code attempts 1 timeout 9d }
  skill Bad(name: Text) -> Text { executor code attempts 1 }
  skill Undo(name: Text) { executor code attempts 1 timeout 9d }
`;

const STUBS = `stub Do = name  stub Slow takes time = name  stub Bad fails "broken"  stub Undo`;

/** The workflow W, which `Go` starts and `Stop` cancels. */
export function flow(body: string, policy = "hold") {
  return `
    workflow W() for JOB owner OPS on failure ${policy} { outcome DONE  outcome OTHER  ${body} }
    process P for JOB on failure hold {
      begin on Go { start W() }
      rule stop on Stop { cancel W }
      rule change on Change as c { set case.n = c.n  set case.due = c.due  set case.items = c.items }
      rule failed on W.failed as failure { set case.log += "failed: \${failure.reason}" }
    }`;
}

export const GO = `publish Go(id: "J")`;
export const STOP = `publish Stop(id: "J")`;

/** The names that a skill has been called with, in order. */
export const called = (skill: string) => `map(calls(${skill}), call => call.name)`;

export function compiled(text: string, limits = {}) {
  const all = { ...DEFAULT_LIMITS, ...limits };
  const { program, scenarios, diagnostics } = compile([{ path: "test.way", text }], all);
  const errors = diagnostics.filter(({ severity }) => severity === "ERROR");
  expect(errors.map(({ line, message }) => `${line}: ${message}`)).to.deep.equal([]);
  return { scenarios, release: { number: 1, program, versions: {}, linked: link(program, all) } };
}

export const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

/** Runs the source's first scenario. */
export function runSource(text: string, { config = {}, limits = {} } = {}) {
  const { scenarios, release } = compiled(text, limits);
  return runScenario(scenarios[0], { release, config, log: SILENT });
}

export function play(source: string, lines: string, options = {}) {
  return runSource(`${COMMON}${source}\nscenario "test" {\n${STUBS}\n${lines}\n}`, options);
}

/** A test that passes if the scenario does. */
export function scenario(title: string, source: string, lines: string, options = {}) {
  it(title, async () => {
    const { error } = await play(source, lines, options);
    if (error !== null) expect.fail(error);
  });
}

/** The code of each error in a source, with the text that it underlines. */
export function errorsIn(source: string) {
  const text = `${COMMON}${source}`;
  const lines = text.split("\n");
  return compile([{ path: "test.way", text }])
    .diagnostics.filter(({ severity }) => severity === "ERROR")
    .map(({ code, message, line, column, endColumn }) => {
      return { code, message, at: lines[line - 1].slice(column - 1, endColumn - 1) };
    });
}
