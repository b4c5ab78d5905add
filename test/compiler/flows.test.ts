import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { diffPrograms } from "../../src/ir/diff.js";
import { graphOf } from "../../src/ir/graph.js";
import { stepVersionOf } from "../../src/ir/release.js";
import { assignVersions } from "../../src/ir/versions.js";
import { COMMON, compiled, errorsIn, flow as workflow } from "../language/play.js";

const calling = (call) => workflow(`call c = ${call}  complete DONE`);
const marks = (source) => errorsIn(source).map(({ code, at }) => `${code}: ${at}`);
const diagnosticsOf = (source) => compile([{ path: "t.way", text: COMMON + source }]).diagnostics;

describe("checking a flow", () => {
  it("reports its own errors once, whether it has two calls or none", () => {
    const flow = `flow F() -> Int { return "one" }`;
    const twice = workflow("call a = F()  call b = F()  complete DONE");
    expect(marks(flow)).to.eql([`type-mismatch: "one"`]);
    expect(marks(flow + twice)).to.eql([`type-mismatch: "one"`]);
  });

  it("refuses one that calls itself, directly or not, at the call", () => {
    expect(errorsIn("flow F() { call again = F()  return }")).to.eql([
      { code: "recursion", message: "F calls itself: F → F", at: "F" },
    ]);
    const around = `flow A() { call b = B()  return }  flow B() { if true { call a = A() }  return }`;
    expect(errorsIn(around + calling("A()"))).to.eql([
      { code: "recursion", message: "A calls itself: A → B → A", at: "A" },
    ]);
  });

  it("checks each call against its caller's role, through other flows too", () => {
    const source = `
      tool scan()
      table Rate key n { n: Int }
      skill Scan() { executor code  tools scan }
      flow Inner() for JOB {
        send s = CHAT(text: "\${case.due != null} \${Rate(1)?.n ?? 0}")
        set case.n = 1  task t = Scan()  return
      }
      flow Outer() for JOB { call inner = Inner()  return }
      role MAY { owner "a"  reads due  writes n  channels CHAT  tools scan  tables Rate }
      role NOT { owner "b" }
      workflow A() for JOB owner MAY { outcome DONE  call c = Outer()  complete DONE }
      workflow B() for JOB owner NOT { outcome DONE  call c = Outer()  complete DONE }`;
    expect(marks(source)).to.have.members(
      ["send", "read", "write", "use", "look-up"].map((what) => `role-cannot-${what}: Outer`),
    );
    expect(errorsIn(source)[0].message).to.match(
      /^NOT may not send to CHAT, as Outer does \(test.way:\d+\)$/,
    );
  });

  it("gives one with no `for` no case, and lets any case call it", () => {
    expect(
      marks(`flow Of() for JOB { return }
        flow F() { let n = case.n  set case.n = 1  wait w = Ping  call of = Of()  return }`),
    ).to.eql([
      "not-available: case",
      "not-available: case.n",
      "not-available: Ping",
      "wrong-case: Of",
    ]);
    const other = (flow) => `case OTHER key k { k: Text }  ${flow}
      workflow V() for OTHER owner OPS { outcome DONE  call c = F()  complete DONE }`;
    expect(marks(other("flow F() { return }") + calling("F()"))).to.eql([]);
    expect(marks(other("flow F() for JOB { return }"))).to.eql(["wrong-case: F"]);
  });

  for (const [source, ...expected] of [
    ["flow F() { if true { return } }", "missing-end: }"],
    ["flow F() -> Int { return }", "type-mismatch: return"],
    ["flow F() { return 1 }", "type-mismatch: 1"],
    [
      "flow F() { handoff A  complete B }",
      "misplaced-statement: handoff",
      "misplaced-statement: complete",
    ],
    ["flow F() { yield 1 }", "misplaced-statement: yield"],
    ["flow F() { sleep error = 1h  return }", "reserved-name: error"],
    ["flow F(x: Int) { sleep x = 1h  return }", "duplicate-name: x"],
    [workflow("return 1"), "misplaced-statement: return"],
    [calling("Do(name: 1)"), "wrong-kind: Do"],
    [`flow F(n: Int) { return }  ${calling("F()")}`, "missing-argument: F"],
    [`flow F() { return }  ${calling("F() { attempts 2 }")}`, "misplaced-clause: attempts"],
    [`flow F() { return }  function f() -> Bool = F()`, "wrong-kind: F"],
    [
      `flow F() { return }  process Q for JOB { begin on Go { call c = F() } }`,
      "misplaced-statement: call",
    ],
    [
      "flow F(at: Instant?) { if at != null { sleep a = at  sleep b = at }  return }",
      "may-be-null: at",
    ],
  ]) {
    it(`finds ${expected.join(", ")}`, () => expect(marks(source)).to.eql(expected));
  }

  it("wants an `after` for each wait, in the flow, on its call or around that", () => {
    const flows = `flow Inner() for JOB { wait got = Ping  return }
      flow F() for JOB { call inner = Inner()  return }`;
    expect(errorsIn(flows + calling("F()"))).to.eql([
      { code: "missing-after", message: "`c.inner.got` could wait for ever", at: "c" },
    ]);
    expect(marks(flows + calling("F() { after 1d { } }"))).to.eql([]);
  });

  it("warns of a list that a rule changes, where it is passed to an `each` that does not follow", () => {
    const flow = (head) => `flow F(items: [Text]) {
      each e = x in items ${head} join all { sleep z = 1h  after 1d { } }  return }`;
    const codes = (source) => diagnosticsOf(source).map(({ code }) => code);
    expect(codes(flow("") + calling("F(case.items)"))).to.include("frozen-list");
    expect(codes(flow("") + calling(`F(["a"])`))).not.to.include("frozen-list");
    expect(codes(flow("key x follow") + calling("F(case.items)"))).not.to.include("frozen-list");
  });

  const chain = (length, body) =>
    Array.from({ length }, (_, n) => `flow F${n + 1}() { ${body(`F${n}()`)}  return }`).join("\n") +
    "flow F0() { sleep z = 1h  return }";

  it("stops at a limit, when calls double at each level or nest without end", () => {
    const errors = (source) => errorsIn(source).map(({ code }) => code);
    expect(errors(chain(60, (f) => `call a = ${f}  call b = ${f}`))).to.eql(["program-too-large"]);
    expect(errors(chain(100, (f) => `call somewhatLong = ${f}`))).to.eql(["too-deep"]);
    const deep = (f) => `${"if true { ".repeat(50)} call a = ${f} ${"}".repeat(50)}`;
    expect(errors(chain(8, deep))).to.eql(["too-deep"]);
  });

  it("leaves `flow`, `call` and `return` free as names", () => {
    const source = `type T { flow: Int, call: Int, return: Int }
      function flow(call: T, return: Int) -> Int = call.flow + call.return + return
      ${workflow("let call = 1  sleep return = 1h  let flow = return  complete DONE")}`;
    expect(marks(source)).to.eql([]);
  });

  it("points a scenario from a flow's step to the name that it has in a call", () => {
    const source = `flow F() { sleep z = 1h  return }  ${calling("F()")}
      scenario "s" { expect z is SUCCEEDED }`;
    expect(diagnosticsOf(source).at(-1).hint).to.equal("did you mean `c.z`?");
  });
});

describe("a compiled flow", () => {
  const programWith = (time) =>
    compiled(`${COMMON}
      flow Inner() { sleep z = ${time}  sleep same = 1h  return }
      flow F() -> Int { call inner = Inner()  task t = Do(name: "") { undo Undo(name: "") }  return 1 }
      ${calling("F()")}`).release.program;
  const [before, after] = [programWith("1h"), programWith("2h")];
  const drawn = (name, open = []) =>
    graphOf(
      before,
      before.definitions.find((it) => it.name === name),
      { open },
    ).nodes;
  const titles = (nodes) => nodes.map(({ kind, label }) => `${kind} ${label}`);

  it("differs in itself, and in each workflow that calls it", () => {
    const changes = diffPrograms(before, after).map(
      ({ kind, name, parts }) => `${kind} ${name}: ${parts.map((part) => part.name).join()}`,
    );
    expect(changes).to.eql(["flow F: inner.z", "flow Inner: z", "workflow W: c.inner.z"]);
  });

  it("has a version for each step of each call", () => {
    const { versions } = assignVersions(after, assignVersions(before, {}).lineage);
    const of = (step) => stepVersionOf({ number: 2, program: after, versions }, "W", step);
    expect(["c", "c.inner.z", "c.inner.same"].map(of)).to.eql([1, 2, 1]);
  });

  it("is one node in its caller's graph, which counts all its steps, until it is opened", () => {
    expect(titles(drawn("W"))).to.eql(["start W", "call c", "complete DONE"]);
    expect(drawn("W")[1].steps).to.eql([
      "c",
      "c.inner",
      "c.inner.z",
      "c.inner.same",
      "c.t",
      "c.t.undo",
    ]);
    expect(titles(drawn("W", ["c"])).slice(1, 4)).to.eql(["call c", "call c.inner", "task c.t"]);
    expect(titles(drawn("W", ["c.inner"]))).to.include("sleep c.inner.z");
    expect(titles(drawn("F"))).to.eql(["start F", "call inner", "task t", "undo t", "return 1"]);
  });
});
