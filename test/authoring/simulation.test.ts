import { expect } from "chai";
import { Simulation } from "../../src/authoring/simulation.js";
import { COMMON, compiled, flow } from "../language/play.js";

function releaseOf(body, number = 1) {
  return { ...compiled(COMMON + flow(body)).release, number };
}

const go = (id) => ({ message: "Go", id: "m1", payload: { id } });

describe("a simulation", () => {
  it("leaves the end of each attempt to its user, and keeps the rows that have ended", () => {
    const release = releaseOf(`task t = Do(name: "a")  set case.log += t  complete DONE`);
    const simulation = new Simulation(release, { serve: () => () => {} });
    const { case: job } = simulation.publish(go("J"));
    const [attempt] = simulation.running.values();
    simulation.end(attempt, { state: "SUCCEEDED", result: "done" });

    expect(job.state.case.facts.log).to.deep.equal(["done"]);
    expect(job.state.tables.tasks.size).to.equal(0);
    expect([...job.rows.tasks.values()].map(({ state }) => state)).to.deep.equal(["SUCCEEDED"]);
    expect(simulation.end(attempt, { state: "TIMED_OUT" })).to.include({ code: "CONFLICT" });
    expect(simulation.publish(go("J"))).to.include({ duplicate: true });
  });

  it("runs live instances on their own release after a deploy", () => {
    const body = (word) => `sleep z = 1h  set case.log += "${word}"  complete DONE`;
    const simulation = new Simulation(releaseOf(body("old")));
    const before = simulation.publish(go("A")).case;
    simulation.deploy(releaseOf(body("new"), 2));
    const after = simulation.publish(go("B")).case;
    simulation.advance(3_600_000);
    expect([before, after].map(({ state }) => state.case.facts.log)).to.deep.equal([
      ["old"],
      ["new"],
    ]);
  });

  it("lets the first end stand when a cancel races completion, and tells the loser", () => {
    const release = releaseOf(`task t = Do(name: "a")  complete DONE`);
    for (const cancelsFirst of [true, false]) {
      const simulation = new Simulation(release, { serve: () => () => {} });
      const { case: job } = simulation.publish(go("J"));
      const [attempt] = simulation.running.values();
      const { workflowId } = attempt.task;
      const cancel = () =>
        simulation.offer(job, { kind: "cancelWorkflow", workflowId, reason: "no" });
      const finish = () => simulation.end(attempt, { state: "SUCCEEDED", result: "" });
      const [, lost] = cancelsFirst ? [cancel(), finish()] : [finish(), cancel()];
      expect(lost).to.include({ code: "CONFLICT" });
      expect(job.rows.workflows.get(workflowId).state).to.equal(
        cancelsFirst ? "CANCELLED" : "COMPLETED",
      );
    }
  });
});
