import { expect } from "chai";
import { begin, program } from "./instance.js";

const waitFor = (where) => `wait w = Ping { where ${where} after 1d { fail "late" } }`;

describe("waits on a field that has a default", () => {
  it("are found by its value, and not by trying each", () => {
    const run = begin(
      program(`each e = i in range(1, 20) join all { ${waitFor("it.ref == i")} after 1d { } }`),
    );
    const shortlist = run.subject.state.indexes.listeners.tasksFor("Ping", { k: "k", ref: 7 });
    expect(shortlist).to.eql([run.tasksOf("w")[6].id]);
  });

  it("take a message that was kept from before the field was added", () => {
    const run = begin(program("sleep z = 1h"));
    run.ping();
    const next = program(`sleep z = 0s  ${waitFor("it.lot == 5")}`);
    run.migrate(next.replace("ref: Int = 0", "ref: Int = 0, lot: Int = 5"));
    expect(run.state()).to.equal("COMPLETED");
  });
});
