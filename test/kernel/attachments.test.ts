import { expect } from "chai";
import { begin, HOUR, program } from "./instance.js";

describe("many messages that are attached to a task", () => {
  const refs = Array.from({ length: 200 }, (_, index) => index);
  let run;
  beforeEach(() => {
    run = begin(program(`task t = Do(n: 1) { attempts 2  attach Ping }  sleep z = 9h`));
    for (const ref of refs) run.ping({}, ref);
  });

  it("are mostly kept out of its row, and all given to its next attempt in order", () => {
    expect(JSON.stringify(run.tasksOf("t")[0].detail).length).to.be.below(2000);
    run.finish("t", null, { state: "FAILED", error: "try again", retryable: true });
    run.world.advance(HOUR);
    const [{ task }] = run.world.running.values();
    expect(task.detail.attached.map(({ payload }) => payload.ref)).to.eql(refs);
    expect(JSON.stringify(run.tasksOf("t")[0].detail).length).to.be.below(2000);
  });

  it("take no room once it has ended", () => {
    expect(run.subject.state.bytes).to.be.above(10_000);
    run.finish("t", 1);
    expect(run.subject.state.bytes).to.be.below(3000);
  });
});
