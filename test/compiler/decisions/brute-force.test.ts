import { expect } from "chai";
import fc from "fast-check";
import { Effort } from "../../../src/compiler/decisions/effort.js";
import { proveDecision } from "../../../src/compiler/decisions/prove-decision.js";
import { link } from "../../../src/rules/link.js";

const MEMBERS = ["A", "B", "C", "D"];
const everyOther = (values) => values.filter((_, index) => index % 2 === 1);
const inner = (values) => values.slice(1, -1);
const column = (type, values, constantsOf, ordered = true) => ({
  type,
  values,
  constants: constantsOf(values),
  ordered,
});

/** Each lists, in order, a value on either side of every constant that a cell may use. */
const COLUMNS = [
  column({ kind: "Int" }, [-2, -1, 0, 1, 2, 3], inner),
  column({ kind: "Decimal" }, ["-10", "-1", "-0.5", "0", "0.05", "0.1", "10"], everyOther),
  column(
    { kind: "Date" },
    ["2028-02-27", "2028-02-28", "2028-02-29", "2028-03-01", "2029-01-01"],
    inner,
  ),
  column(
    { kind: "Instant" },
    ["00:00:00", "00:00:01", "00:00:01.001", "00:00:01.002", "01:00:00"].map(
      (time) => `2030-01-01T${time}Z`,
    ),
    inner,
  ),
  column(
    { kind: "Duration" },
    ["-PT1S", "PT0S", "PT9H", "PT10H", "PT11H", "P1D", "P2D"],
    everyOther,
  ),
  column({ kind: "Text" }, ["", "a", "aa", "b", "c"], everyOther),
  column({ kind: "Code" }, ["HAN", "OTHER", "SGN"], (codes) => codes.slice(0, -1), false),
  column({ kind: "Bool" }, [false, true], (values) => values, false),
  column({ kind: "enum", name: "Letter" }, MEMBERS, (values) => values, false),
  column(
    { kind: "list", item: { kind: "Bool" } },
    [[], [true], [false]],
    (lists) => lists.slice(0, -1),
    false,
  ),
];

const nullable = ({ type, values, constants, ordered }) => ({
  type: { kind: "optional", inner: type },
  values: [...values, null],
  constants: [...constants, null],
  ordered,
});

function cellOf({ constants, ordered }) {
  const value = fc.record({ kind: fc.constant("value"), value: fc.constantFrom(...constants) });
  const bound = fc.record({
    value: fc.constantFrom(...constants.filter((constant) => constant !== null)),
    included: fc.boolean(),
  });
  const range = fc
    .oneof(
      fc.record({ from: bound }),
      fc.record({ to: bound }),
      fc.record({ from: bound, to: bound }),
    )
    .map((ends) => ({ kind: "range", ...ends }));
  const tests = fc.array(ordered ? fc.oneof(value, range) : value, { minLength: 1, maxLength: 2 });
  return fc.option(fc.record({ not: fc.boolean(), tests }), { freq: 4 });
}

const tables = fc
  .array(fc.constantFrom(...COLUMNS, ...COLUMNS.map(nullable)), { minLength: 1, maxLength: 3 })
  .chain((columns) => {
    const result = fc.record({ op: fc.constant("literal"), value: fc.nat(1) });
    const row = fc.record({ cells: fc.tuple(...columns.map(cellOf)), result });
    // No kind of finding reaches its cap with ten rows.
    return fc.record({ columns: fc.constant(columns), rows: fc.array(row, { maxLength: 10 }) });
  });

function takes(cell, value, { values }) {
  if (cell === null) return true;
  const place = (of) => values.indexOf(of);
  const passes = ({ kind, from, to, ...test }) =>
    kind === "value"
      ? test.value === value
      : value !== null &&
        (!from || place(value) >= place(from.value) + Number(!from.included)) &&
        (!to || place(value) <= place(to.value) - Number(!to.included));
  return cell.tests.some(passes) !== cell.not;
}

function everyInput({ columns, rows }) {
  const tuples = columns.reduce(
    (heads, { values }) => heads.flatMap((head) => values.map((value) => [...head, value])),
    [[]],
  );
  return tuples.map((tuple) => ({
    input: Object.fromEntries(tuple.map((value, index) => [`p${index}`, value])),
    hits: rows.flatMap(({ cells }, row) =>
      cells.every((cell, index) => takes(cell, tuple[index], columns[index])) ? [row + 1] : [],
    ),
  }));
}

function linkTable({ columns, rows }, policy) {
  const parameters = columns.map(({ type }, index) => ({ name: `p${index}`, type }));
  const decision = {
    kind: "decision",
    name: "Table",
    parameters,
    result: { kind: "Int" },
    policy,
    rows,
  };
  const letters = { kind: "enum", name: "Letter", members: MEMBERS };
  return { decision, linked: link({ format: 1, definitions: [decision, letters] }) };
}

function prove(table, policy, effort) {
  const { decision, linked } = linkTable(table, policy);
  return proveDecision(decision, linked, effort);
}

const ascending = (numbers) => [...new Set(numbers)].sort((left, right) => left - right);
const blamed = (findings, ...codes) =>
  ascending(findings.filter(({ code }) => codes.includes(code)).map(({ rows }) => rows.at(-1)));
const forTables = (check) => fc.assert(fc.property(tables, check), { seed: 3, numRuns: 400 });

describe("decision tables, against brute force", () => {
  it("fires the rows that match", () => {
    forTables((table) => {
      const { linked } = linkTable(table, "collect");
      for (const { input, hits } of everyInput(table)) {
        expect(linked.call("Table", input, 0).rows).to.deep.equal(hits);
      }
    });
  });

  it("finds just the gaps, overlaps, conflicts and unreachable rows that there are", () => {
    forTables((table) => {
      const hitLists = everyInput(table).map(({ hits }) => hits);
      const resultOf = (row) => table.rows[row - 1].result.value;
      const [unique, any, first] = ["unique", "any", "first"].map((policy) => prove(table, policy));

      expect(unique.some(({ code }) => code === "decision-gap")).to.equal(
        hitLists.some((hits) => hits.length === 0),
      );
      expect(blamed(unique, "decision-overlap")).to.deep.equal(
        ascending(hitLists.flatMap((hits) => hits.slice(1))),
      );
      const conflicting = (hits) =>
        hits.filter((row) =>
          hits.some((other) => other < row && resultOf(other) !== resultOf(row)),
        );
      expect(blamed(any, "decision-conflict")).to.deep.equal(
        ascending(hitLists.flatMap(conflicting)),
      );
      const reached = new Set(hitLists.map((hits) => hits[0]));
      expect(blamed(first, "decision-unreachable", "decision-empty-cell")).to.deep.equal(
        table.rows.map((_, index) => index + 1).filter((row) => !reached.has(row)),
      );
    });
  });

  it("gives inputs that show what it found", () => {
    forTables((table) => {
      const { linked } = linkTable(table, "collect");
      const findings = ["unique", "any", "first"].flatMap((policy) => prove(table, policy));
      for (const { code, rows, input } of findings) {
        if (code === "decision-empty-cell") continue;
        const fired = linked.call("Table", input, 0).rows;
        if (code === "decision-gap") expect(fired).to.deep.equal([]);
        else expect(fired).to.include.members(rows);
      }
    });
  });

  it("finds the one row taken out of a large table, whether its cells are ranges or lists", () => {
    const values = Array.from({ length: 16 }, (_, index) => index);
    const cuts = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.nat(2 ** 16)), {
      minLength: 150,
      maxLength: 150,
    });
    const property = fc.property(cuts, fc.nat(), (steps, choice) => {
      const parts = [[values, values, values, values]];
      for (const [which, axis, seed] of steps) {
        const index = which % parts.length;
        const inLeft = (value) => (axis < 2 ? value < seed % 16 : (seed >> value) % 2 === 1);
        const [left, right] = [true, false].map((side) =>
          parts[index].with(
            axis,
            parts[index][axis].filter((value) => inLeft(value) === side),
          ),
        );
        if (left[axis].length > 0 && right[axis].length > 0) parts.splice(index, 1, left, right);
      }
      // The cell that holds 0 also takes every Int outside the list.
      const cell = (taken) => {
        const not = taken.includes(0);
        const named = values.filter((value) => taken.includes(value) !== not);
        return { not, tests: named.map((value) => ({ kind: "value", value })) };
      };
      const rows = parts.map((part) => ({
        cells: part.map(cell),
        result: { op: "literal", value: 0 },
      }));
      const columns = parts[0].map(() => COLUMNS[0]);
      const missing = choice % rows.length;

      expect(prove({ columns, rows }, "unique")).to.deep.equal([]);
      const gaps = prove({ columns, rows: rows.toSpliced(missing, 1) }, "unique");
      const { linked } = linkTable({ columns, rows }, "unique");
      expect(
        ascending(gaps.flatMap(({ input }) => linked.call("Table", input, 0).rows)),
      ).to.deep.equal([missing + 1]);
    });
    fc.assert(property, { seed: 3, numRuns: 30 });
  });

  it("reports a table that it cannot prove with the effort allowed", () => {
    const row = { cells: [null], result: { op: "literal", value: 0 } };
    const findings = prove({ columns: [COLUMNS[0]], rows: [row] }, "unique", new Effort(1));
    expect(findings.map(({ code }) => code)).to.deep.equal(["decision-too-complex"]);
  });
});
