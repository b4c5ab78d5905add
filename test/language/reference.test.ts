import { expect } from "chai";
import { runScenario } from "../../src/authoring/scenarios/run-scenario.js";
import { compile } from "../../src/compiler/compile.js";
import { blocksOf, pagesIn, readPage } from "../docs/pages.js";
import { compiled, SILENT } from "./play.js";

const sourceIn = (markdown) =>
  blocksOf(markdown)
    .filter(({ language }) => language === "way")
    .map(({ code }) => code)
    .join("\n");

/** A page's worked examples come last, and each is a pack. All other examples make one pack. */
const PAGES = pagesIn("docs/language").map((path) => {
  const [shared, ...worked] = readPage(path)
    .split(/^#+ A worked example/m)
    .map(sourceIn);
  return { path, shared, worked };
});

async function expectToPass(text) {
  expect(compile([{ path: "example.way", text }]).diagnostics).to.deep.equal([]);
  const { scenarios, release } = compiled(text);
  expect(scenarios).to.have.length.above(0);
  for (const scenario of scenarios) {
    const { error } = await runScenario(scenario, { release, config: {}, log: SILENT });
    if (error !== null) expect.fail(error);
  }
}

describe("the language's manual", () => {
  const pack = PAGES.map(({ shared }) => shared).join("\n");

  it("has examples that make one pack, with no warning, whose scenarios pass", () =>
    expectToPass(pack));

  it("has an example of each kind of definition", () => {
    const { definitions } = compiled(pack).release.program;
    expect(new Set(definitions.map(({ kind }) => kind)).size).to.equal(17);
  });

  for (const { path, worked } of PAGES) {
    for (const text of worked) {
      it(`has a worked example that passes by itself, in ${path}`, () => expectToPass(text));
    }
  }
});
