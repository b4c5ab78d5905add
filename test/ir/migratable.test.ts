import { expect } from "chai";
import { isAlwaysMigratable } from "../../src/ir/migratable.js";
import { programOf, withWorkflow } from "./programs.js";

const [a, b] = ["task a = Count()", "task b = Count()"];
const usesA = "task c = Count(n: a)";
const parallel = (branches) => `parallel p join all { ${branches} after 1h { fail "late" } }`;

const CHANGES: [title: string, before: string, after: string, migratable: boolean][] = [
  ["a step is added at the end", a, `${a} ${usesA}`, true],
  ["an unused step is added at the start", b, `${a} ${b}`, true],
  ["a new step is used only before the old ones", b, `${a} ${usesA} ${b}`, true],
  ["a step moves into an if", `${a} ${b}`, `${a} if a > 0 { ${b} }`, true],
  [
    "a branch is added",
    parallel(`branch x { ${b} }`),
    `${parallel(`branch w { ${a} } branch x { ${b} }`)} ${usesA}`,
    true,
  ],
  ["a step is removed", `${a} ${b}`, a, false],
  ["a step changes its kind", a, "sleep a = 1h", false],
  ["a result no longer fits", a, "task a = Label()", false],
  ["a step moves into a parallel", a, parallel(`branch x { ${a} }`), false],
  ["a new step behind is needed ahead", b, `${a} ${b} ${usesA}`, false],
  ["a needed step moves behind another", `${b} ${a} ${usesA}`, `${a} ${b} ${usesA}`, false],
  [
    "a step that may have been skipped is now needed",
    `if false { ${a} } ${b}`,
    `${a} ${b} ${usesA}`,
    false,
  ],
  [
    "an each gains a yield",
    `each e = n in [1] join all { ${a} after 1h { fail "late" } } ${b}`,
    `each e = n in [1] join all { ${a} yield a after 1h { fail "late" } } ${b}`,
    false,
  ],
  ["an undo is lost", `${a} { undo Label() } ${b}`, `${a} ${b}`, false],
];

describe("whether every instance can migrate", () => {
  for (const [title, before, after, migratable] of CHANGES) {
    it(`is ${migratable} when ${title}`, () => {
      const [from, to] = [before, after].map((it) => programOf(withWorkflow(it)));
      expect(isAlwaysMigratable(from, to, "FULFIL")).to.equal(migratable);
    });
  }

  it("is false when a workflow is renamed, or needs a new argument", () => {
    const text = withWorkflow(a);
    const needy = text
      .replace("workflow SHIP()", "workflow SHIP(n: Int)")
      .replace("SHIP()", "SHIP(n: 1)");
    for (const after of [text.replaceAll("SHIP", "SEND_OFF"), needy]) {
      expect(isAlwaysMigratable(programOf(text), programOf(after), "FULFIL")).to.equal(false);
    }
  });
});
