import { expect } from "chai";
import fc from "fast-check";
import { FIRST, LAST, NO_PARTS } from "../../src/store/facts/fact-part.js";
import { wholeFacts } from "../../src/store/facts/fact-sql.js";
import { joinFacts } from "../../src/store/facts/join-facts.js";
import { splitFacts } from "../../src/store/facts/split-facts.js";
import { applyEdits, listEdits } from "../../src/values/list-edits.js";
import { isLargerThan } from "../../src/values/size-of.js";
import { items, versionsOfLargeValue } from "../support/large-values.js";
import { openMigrated } from "../support/migrated.js";
import type { Unchecked } from "../support/unchecked.js";

/** Stands for the rows of one case, and counts the bytes that are written to them. */
function store() {
  const rows = new Map<string, Unchecked>();
  let [row, parts, text, version]: Unchecked[] = [{ type: "T", facts: {} }, NO_PARTS, "{}", 0];
  return {
    bytes: 0,
    write(facts) {
      const after = { ...row, facts };
      const write = splitFacts(after, row, parts);
      [row, parts, text, version] = [after, write.parts, write.text, version + 1];
      for (const { fact, position } of write.dropped) rows.delete(`${fact} ${position}`);
      for (const part of write.written) {
        rows.set(`${part.fact} ${part.position}`, {
          ...part,
          version,
          facts: JSON.parse(part.facts),
        });
        this.bytes += part.bytes;
      }
    },
    /** Goes on from rows that an earlier build wrote. */
    restore(facts, stored) {
      for (const it of stored) rows.set(`${it.fact} ${it.position}`, { ...it, version: 1 });
      [text, version] = [JSON.stringify(facts), 1];
      const joined = joinFacts({ facts: text, parts: stored });
      [row, parts] = [{ ...row, facts: joined.facts }, joined.parts];
    },
    async readBySql(pool) {
      await pool.query("delete from waybill.fact_parts");
      await pool.query(
        `insert into waybill.fact_parts
         select * from json_populate_recordset(null::waybill.fact_parts, $1)`,
        [JSON.stringify([...rows.values()].map((it) => ({ ...it, tenant: "t", case_id: 1 })))],
      );
      const row = "(select 't' as tenant, 1 as id, $1::jsonb as facts) c";
      return (await pool.query(`select ${wholeFacts("c")} as facts from ${row}`, [text])).rows[0];
    },
    read(known?) {
      const newer = [...rows.values()].filter((it) => it.version > (known?.version ?? 0));
      const joined = joinFacts({ facts: text, parts: newer }, known);
      const placesOf = (all) => [...all].map(([fact, of]) => [fact, of.map((it) => it.position)]);
      expect(placesOf(joined.parts)).to.have.deep.members(placesOf(parts));
      for (const ofFact of joined.parts.values()) {
        const ends = [FIRST, ...ofFact.map(({ until }) => until)];
        expect(ends).to.eql([...ofFact.map(({ position }) => position), LAST]);
      }
      expect(rows.size).to.equal([...joined.parts.values()].flat().length);
      return { ...joined, version };
    },
  };
}

const splices = fc.array(fc.tuple(fc.nat(1000), fc.nat(60), fc.nat(60)), { maxLength: 3 });
const spliced = (list, changes) =>
  changes.reduce(
    (it, [at, removed, added]) => it.toSpliced(at % (it.length + 1), removed, ...items(added)),
    list,
  );

describe("the edits of a list", () => {
  it("turn it into the other list", () => {
    const list = fc.array(fc.nat(3), { maxLength: 12 });
    const property = fc.property(list, list, (before, after) => {
      expect(applyEdits(before, listEdits(before, after))).to.eql(after);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it("name only the items that were dropped, replaced or added", () => {
    expect(listEdits([1, 2, 3, 4, 5, 6], [2, 3, 9, 5, 6, 7])).to.eql([
      { at: 0, removed: 1, values: [] },
      { at: 3, removed: 1, values: [9] },
      { at: 6, removed: 0, values: [7] },
    ]);
  });

  it("leave its length in bytes exact", () => {
    let list: Unchecked = items(200);
    for (const change of [
      [0, 0, 0],
      [200, 0, 5],
      [3, 9, 2],
      [0, 50, 0],
    ]) {
      list = applyEdits(list, listEdits(list, spliced(list, [change])));
      const bytes = Buffer.byteLength(JSON.stringify({ list, n: 1 }));
      const isLarger = [bytes - 1, bytes].map((most) => isLargerThan({ list, n: 1 }, most));
      expect(isLarger).to.eql([true, false]);
    }
  });
});

describe("facts in parts", () => {
  it("are read as they were written, afresh or from any earlier version", () => {
    const other = fc.constantFrom(null, "short", "long ".repeat(1000), items(30), {
      of: items(30),
    });
    const steps = fc.array(fc.tuple(splices, other, fc.boolean()), { maxLength: 12 });
    const property = fc.property(steps, (changes) => {
      const stored = store();
      let [list, known] = [items(100), undefined];
      for (const [change, value, isRead] of changes) {
        list = spliced(list, change);
        stored.write({ list, other: value });
        expect(stored.read().facts).to.eql({ list, other: value });
        if (isRead) expect((known = stored.read(known)).facts).to.eql({ list, other: value });
      }
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("may be lists and records in each other, which SQL reads too", async () => {
    const database = await openMigrated();
    const property = fc.asyncProperty(versionsOfLargeValue, fc.nat(3), async (versions, pause) => {
      const stored = store();
      let known;
      for (const [index, value] of versions.entries()) {
        stored.write({ value });
        if (index % (pause + 1) === 0) expect((known = stored.read(known)).facts).to.eql({ value });
      }
      const facts = { value: versions.at(-1) };
      expect(stored.read().facts).to.eql(facts);
      expect(await stored.readBySql(database.pool)).to.eql({ facts });
    });
    await fc.assert(property, { seed: 1, numRuns: 60 }).finally(() => database.close());
  });

  it("go on from a record that was stored in one part", () => {
    const stored = store();
    const sheet = { title: "a", lines: items(100) };
    const place = { position: FIRST, until: LAST, depth: 0, shared: 1, bytes: 1 };
    stored.restore({ "#parts": ["sheet"] }, [{ fact: "sheet", ...place, facts: { sheet } }]);
    const known = stored.read();
    expect(known.facts).to.eql({ sheet });
    stored.write({ sheet: { ...sheet, title: "b" } });
    expect(stored.read(known).facts).to.eql({ sheet: { ...sheet, title: "b" } });
  });

  for (const [name, change] of Object.entries({
    "added at the end": (list) => [...list, ...items(1)],
    "added at the start": (list) => [...items(1), ...list],
    "added at one end and dropped at the other": (list) => [...list.slice(1), ...items(1)],
    "added in the middle": (list) => list.toSpliced(500, 0, ...items(1)),
    "replaced far apart": (list) => list.with(7, items(1)[0]).with(-7, items(1)[0]),
  })) {
    it(`cost a few parts for each item that is ${name}`, () => {
      const stored = store();
      let list = items(1000);
      stored.write({ list });
      stored.bytes = 0;
      for (let count = 0; count < 1000; count++) stored.write({ list: (list = change(list)) });
      expect(stored.bytes / 1000).to.be.within(100, 6000);
      expect(stored.read().facts).to.eql({ list });
    });
  }

  it("cost a few parts for each item that is added to the lists of many items", () => {
    const stored = store();
    let sheets = [];
    for (let count = 0; count < 1500; count++) {
      if (count % 50 === 0) sheets = [...sheets, { lines: [], count }];
      const at = count % 2 === 0 ? 0 : sheets.length - 1;
      sheets = sheets.with(at, { lines: [...sheets[at].lines, ...items(2)], count });
      stored.write({ folder: { title: `${count}`, sheets } });
    }
    expect(stored.bytes / 1500).to.be.within(100, 4000);
    expect(stored.read().facts).to.eql({ folder: { title: "1499", sheets } });
  });
});
