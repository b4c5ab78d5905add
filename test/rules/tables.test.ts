import { expect } from "chai";
import fc from "fast-check";
import { TableIndex } from "../../src/rules/tables/table-index.js";
import { dateToDay, dayToDate } from "../../src/values/date.js";
import { linked } from "../compiler/inline.js";

const DAY = dateToDay("2030-01-01");
const ENDS = 6;

/** For each type: its value at a step, and the steps at which a look-up can be made. */
const between = (stride) =>
  Array.from({ length: (ENDS + 2) / stride + 1 }, (_, n) => n * stride - 1);
const AXES = {
  Int: { valueAt: (step) => step - 3, steps: between(1) },
  Date: { valueAt: (step) => dayToDate(DAY + step), steps: between(1) },
  Decimal: { valueAt: (step) => String((step - 3) * 5), steps: between(0.5) },
  Instant: {
    valueAt: (step) => new Date(Date.UTC(2030, 0, 1) + step * 3_600_000).toISOString(),
    steps: between(0.5),
  },
};

const range = fc.record({
  type: fc.constantFrom(...Object.keys(AXES)),
  open: fc.constantFrom("[", "("),
  close: fc.constantFrom("]", ")"),
});
const end = fc.option(fc.integer({ min: 0, max: ENDS }), { freq: 8 });
const row = fc.record({ k: fc.nat(2), ends: fc.tuple(end, end, end, end) });

describe("a table's index", () => {
  it("finds the rows, the overlaps and the empty ranges that brute force does", () => {
    const rowLists = fc.array(row, { maxLength: 40, size: "max" });
    const property = fc.property(fc.tuple(range, range), rowLists, (ranges, drawn) => {
      const [x, y] = ranges;
      const program = linked(`table T key k, j
        range ${x.open}e0..e1${x.close} range ${y.open}e2..e3${y.close}
        { k: Int, j: Bool, e0: ${x.type}?, e1: ${x.type}?, e2: ${y.type}?, e3: ${y.type}? }`);
      const { definition, rowType } = program.table("T");
      const valueOf = (axis, step) => {
        const { type } = ranges[axis];
        return step === null ? null : program.decode({ kind: type }, AXES[type].valueAt(step), 0);
      };
      const rows = drawn.map(({ k, ends }) => {
        const fields = ends.map((step, at) => [`e${at}`, valueOf(at >> 1, step)]);
        return program.decode(rowType, { k: k >> 1, j: k === 1, ...Object.fromEntries(fields) }, 0);
      });
      const holds = (ends, axis, step) => {
        const [from, to, { open, close }] = [ends[2 * axis], ends[2 * axis + 1], ranges[axis]];
        const isAfter = from === null || step > from || (step === from && open === "[");
        return isAfter && (to === null || step < to || (step === to && close === "]"));
      };

      const index = new TableIndex(definition, rows);
      const [pairs, found] = [new Set(), new Set()];
      for (const k of [0, 1, 2]) {
        for (const point of AXES[x.type].steps.flatMap((a) =>
          AXES[y.type].steps.map((b) => [a, b]),
        )) {
          const matching = [...drawn.keys()].filter(
            (at) => drawn[at].k === k && point.every((it, axis) => holds(drawn[at].ends, axis, it)),
          );
          const values = [k >> 1, k === 1, ...point.map((step, axis) => valueOf(axis, step))];
          expect(index.find(values)).to.be.oneOf(matching.length > 0 ? matching : [-1]);
          for (const one of matching) {
            found.add(one);
            for (const other of matching) if (one < other) pairs.add(`${one} ${other}`);
          }
        }
      }
      const told = [];
      index.visitOverlaps((...pair) => told.push(pair.sort((a, b) => a - b).join(" ")) > 0);
      expect(told).to.have.members([...pairs]);
      expect([...index.empty.keys()]).to.eql([...drawn.keys()].filter((at) => !found.has(at)));
    });
    fc.assert(property, { seed: 19, numRuns: 60 * Number(process.env.WAYBILL_TEST_RUNS ?? 1) });
  });
});
