import { expect } from "chai";
import { readSources } from "../../src/app/sources.js";
import { compile } from "../../src/compiler/compile.js";
import { tableOf } from "../../src/ir/decision-table.js";
import { graphOf } from "../../src/ir/graph.js";
import { stepsOf } from "../../src/ir/tree.js";

const PRELUDE = `
  case C key no { no: Code, n: Int = 0 }
  role R { owner "r", reads n }
  skill S() -> Int { executor code }`;

function edgesOf(program, name, widest?) {
  const definition = program.definitions.find((it) => it.name === name && it.kind !== "role");
  const { nodes, edges } = graphOf(program, definition, { widest });
  const label = (id) => nodes.find((node) => node.id === id).label;
  return edges.map((it) => `${label(it.from)} -${it.label ?? ""}> ${label(it.to)}`);
}

function drawn(body, widest?) {
  const text = `${PRELUDE} workflow W() for C owner R on failure hold { outcome DONE ${body} complete DONE }`;
  const { program, diagnostics } = compile([{ path: "a.way", text }]);
  expect(program, JSON.stringify(diagnostics)).not.to.equal(null);
  return edgesOf(program, "W", widest);
}

describe("a definition's graph", () => {
  let shipment;
  before(async () => (shipment = compile(await readSources("dsl/shipment")).program));

  it("splits at an `if`, which it labels with its condition", () => {
    const condition = "(case.n + 1) * 2 > 3 and case.n != 7";
    expect(drawn(`if ${condition} { task a = S() }`)).to.have.members([
      `W -> ${condition}`,
      `${condition} -then> a`,
      `${condition} -else> DONE`,
      "a -> DONE",
    ]);
  });

  it("goes on from an `after`, and not from a reminder", () => {
    const edges = drawn(`review r = 1 { after 2h { task a = S() } remind 90m { task b = S() } }`);
    expect(edges).to.have.members([
      "W -> r",
      "r -> DONE",
      "r -after 2h> a",
      "a -> DONE",
      "r -remind 1h 30m> b",
    ]);
  });

  const PARALLEL = `parallel p join all {
    branch x { task a = S() } branch y needs x { task b = S() } branch z { task c = S() }
    after 1h { complete DONE } }`;

  it("starts a branch where those that it needs end", () => {
    const edges = drawn(PARALLEL);
    expect(edges).to.include.members(["p -> x", "a -> y", "p -> z", "b -> all", "all -> DONE"]);
    expect(edges).not.to.include("p -> y");
  });

  it("folds the branches beyond the widest", () => {
    const edges = drawn(PARALLEL, 1);
    expect(edges).to.include.members(["p -> +2", "+2 -> all"]);
    expect(edges).not.to.include("p -> z");
  });

  it("has a node for each task of each workflow, and reaches them all from the start", () => {
    for (const workflow of shipment.definitions.filter(({ kind }) => kind === "workflow")) {
      const { nodes, edges } = graphOf(shipment, workflow);
      const tasks = stepsOf(workflow.body).filter(({ node }) => node === "do");
      expect(nodes.flatMap(({ steps }) => steps)).to.include.members(tasks.map((it) => it.name));
      const reached = new Set(["n1"]);
      for (const id of reached) edges.forEach((it) => it.from === id && reached.add(it.to));
      expect(reached.size, workflow.name).to.equal(nodes.length);
    }
  });

  it("leads a process from messages and outcomes, through rules, to workflows", () => {
    expect(edgesOf(shipment, "SHIPMENT_FULFILMENT")).to.include.members([
      "AlbumMatched -> inspect",
      "inspect -> CONT_SEAL_INSPECTION",
      "BOOKING_DOCUMENTS -ISSUED> dispatch",
      "finish -> SHIPMENT_FULFILMENT",
    ]);
  });

  it("puts what a rule does only sometimes behind its `if` or its `for`", () => {
    const text = `${PRELUDE} message M for C { no: Code }
      workflow W() for C owner R on failure hold { outcome DONE complete DONE }
      process P for C on failure hold {
        begin on M { set case.n = 1 }
        rule r on M {
          if case.n > 1 { for i in range(1, 2) { start W() } } else { cancel W  set case.n = 2 }
        }
      }`;
    expect(edgesOf(compile([{ path: "a.way", text }]).program, "P")).to.have.members([
      "M -> begin M",
      "M -> r",
      "r -> case.n > 1",
      "case.n > 1 -then> i in range(1, 2)",
      "i in range(1, 2) -> W",
      "case.n > 1 -else cancel> W",
      "case.n > 1 -else> case.n",
    ]);
  });

  it("shows any other definition between its users and what it uses", () => {
    expect(edgesOf(shipment, "ReadContSeal")).to.have.members([
      "CONT_SEAL_INSPECTION -> ReadContSeal",
      "ReadContSeal -> Reading",
    ]);
  });

  it("writes a decision's cells as the language does", () => {
    const { rows } = tableOf(shipment.definitions.find(({ name }) => name === "CreditCheck"));
    expect(rows.map(({ cells, result }) => [...cells, result].join(" | "))).to.deep.equal([
      "PREPAID | * | PAY_FIRST",
      "CREDIT | <= 0 | CLEAR",
      "CREDIT | (0..50000000] | REMIND",
      "CREDIT | > 50000000 | PAY_FIRST",
    ]);
  });
});
