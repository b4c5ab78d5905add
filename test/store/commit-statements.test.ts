import { expect } from "chai";
import { EVENTS, OLD_CASES, PARTS } from "../../src/store/cases/commit-parts.js";
import {
  commitStatement,
  CommitStatements,
  MOST_COMMIT_STATEMENTS,
} from "../../src/store/cases/commit-statement.js";
import { RecordArray } from "../../src/store/cases/record-array.js";
import { openMigrated } from "../support/migrated.js";
import { dice } from "../support/random/dice.js";

describe("the statements of commits", () => {
  it("are few, whatever sets of parts are needed, and each has the parts that it needs", () => {
    const [statements, random, names] = [new CommitStatements(), dice(1), new Set()];
    for (let set = 0; set < 600; set++) {
      const parts = PARTS.filter((part) => part === OLD_CASES || random.chance(40));
      for (let use = 0; use < 10; use++) {
        const statement = statements.covering(parts);
        expect(statement.parts).to.include.members(parts);
        names.add(statement.name);
      }
    }
    expect(names.size).to.equal(MOST_COMMIT_STATEMENTS);
  });

  it("include an exact one for a common set, however many rare ones came first", () => {
    const [statements, random] = [new CommitStatements(), dice(2)];
    for (let set = 0; set < 3000; set++) statements.covering(PARTS.filter(() => random.chance(50)));
    const chosen = Array.from({ length: 20 }, () => statements.covering([OLD_CASES, EVENTS]));
    expect(chosen.at(-1).parts).to.eql([OLD_CASES, EVENTS]);
  });

  it("have different names for any number of parts", () => {
    const nameWith = (index) => commitStatement([OLD_CASES, { ...EVENTS, index }]).name;
    const names = Array.from({ length: 100 }, (_, index) => nameWith(3 + index));
    expect(new Set(names).size).to.equal(100);
  });

  it("write nothing for a part that has no records", async () => {
    const database = await openMigrated();
    try {
      const empty = PARTS.map(({ record }) => new RecordArray(record.types).parameter());
      const rows = await database.run(commitStatement(PARTS), [0, ...empty]);
      expect(rows).to.eql([{ stamps: null, id: null }]);
      const written = "select from waybill.commits union all select from graphile_worker.jobs";
      expect((await database.pool.query(written)).rowCount).to.equal(0);
    } finally {
      await database.close();
    }
  });
});
