import { expect } from "chai";
import { storedDetail, withWholeDetail } from "../../src/store/task-detail.js";
import { asJson } from "../support/random/invariants.js";
import { forSeeds } from "../support/random/seeds.js";
import { walkWithWorker } from "../support/random/walk.js";

describe("a task's stored detail", () => {
  it("gives back all but the token of a lease that has ended, in either form", async () => {
    const forms = new Set();
    await forSeeds(60, (seed) => {
      const walk = walkWithWorker(seed);
      for (let step = 0; step < 60; step++) {
        for (const task of walk.apply(walk.next()).changes?.tasks ?? []) {
          const detail = JSON.parse(storedDetail(task));
          forms.add(detail.run ? `run ${task.state}` : "whole");
          const expected = asJson(task);
          if (detail.run && task.state === "SUCCEEDED") expected.detail.executions[0].token = "";
          expect(asJson(withWholeDetail({ ...task, detail }))).to.deep.equal(expected);
        }
      }
    });
    expect([...forms]).to.have.members(["whole", "run RUNNING", "run SUCCEEDED"]);
  });
});
