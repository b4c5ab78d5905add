import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { until } from "../support/until.js";
import { TENANT, useInstallation } from "./installation.js";

const program = (clauses) => `
case JOB key id { id: Text }
message Run for JOB { id: Text }
role DESK { owner "lead" }
skill Work(id: Text) { attempts 1  ${clauses} }
workflow RUN() for JOB owner DESK on failure hold {
  outcome DONE
  task first = Work(id: case.id)
  complete DONE
}
process FLOW for JOB on failure hold {
  begin on Run { start RUN() }
  rule finish when reached(RUN.DONE) { complete }
}`;

const HEALTHY = Array.from({ length: 40 }, (_, index) => `c${index}`);

describe("a task that kills its worker", () => {
  const site = useInstallation();
  const tenant = `${TENANT}2`;

  async function begin(clauses, ids) {
    await site.deploy(program(clauses), tenant);
    const api = await site.node();
    for (const id of ids) await api.publish("Run", { id }, undefined, tenant);
    return api;
  }

  async function expectOnlyFailed(ids) {
    const failed = await site.sql("select input, detail from waybill.tasks where state = 'FAILED'");
    expect(failed.map(({ input }) => input.id)).to.have.members(ids);
    for (const { detail } of failed) {
      expect(detail.errorCode).to.equal("LOST");
      const counted = detail.executions.filter(({ isExcused }) => !isExcused);
      expect(counted.map(({ state }) => state)).to.eql(Array(6).fill("LOST"));
    }
  }

  const allEnded = async () => (await site.count("waybill.tasks where ended_at isnull")) === 0;

  for (const clauses of ["executor code", "executor code  concurrency 30"]) {
    it(`fails, and no task beside it does: ${clauses}`, async () => {
      await begin(clauses, HEALTHY.toSpliced(20, 0, "killer"));
      let beside;
      while (!(await allEnded())) {
        let running = 0;
        let isDoomed = false;
        const Work = async ({ id }) => {
          running++;
          if (id === "killer") [isDoomed, beside] = [true, running - 1];
          await sleep(20);
          if (isDoomed) await new Promise(() => {});
          running--;
        };
        const node = await site.node({ handlers: { Work }, silenceMs: 400 });
        await until(async () => isDoomed || (await allEnded()));
        if (isDoomed) node.kill();
      }
      await expectOnlyFailed(["killer"]);
      expect(beside).to.equal(0);
      await site.completed(HEALTHY.length);
    });
  }

  it("fails, and no other does, when the worker is external", async () => {
    const killers = ["killer", "another killer"];
    const { engine } = await begin("executor external", HEALTHY.toSpliced(20, 0, ...killers));
    const request = { skills: ["Work"], limit: 50, leaseMs: 300, waitMs: 100, worker: "erp" };
    while (!(await allEnded())) {
      const claims = await Promise.all([1, 2].map(() => engine.claim(tenant, request)));
      if (claims.flat().some(({ attempt }) => killers.includes(attempt.task.input.id))) {
        await sleep(request.leaseMs);
        const cases = claims.flat().map((claimed) => claimed.case);
        await Promise.all(cases.map((it) => engine.execute(tenant, it, { kind: "wake" })));
        continue;
      }
      const end = { state: "SUCCEEDED", result: null };
      const ends = claims
        .flat()
        .map(({ case: address, attempt: { taskId, token } }) =>
          engine.execute(tenant, address, { kind: "endAttempt", taskId, token, end }),
        );
      await Promise.allSettled(ends);
    }
    await expectOnlyFailed(killers);
  });

  it("is not blamed for leases that ran out while Waybill was away", async () => {
    await (await begin("executor external", ["a"])).engine.stop();
    const request = { skills: ["Work"], limit: 1, leaseMs: 50, waitMs: 5000, worker: "erp" };
    for (let outages = 0; outages < 8; outages++) {
      const api = await site.node();
      await api.engine.execute(tenant, { type: "JOB", key: ["a"] }, { kind: "wake" });
      await site.sql("delete from waybill.claim_uptime");
      expect(await api.engine.claim(tenant, request)).to.have.length(1);
      await api.engine.stop();
      // As if its last heartbeat had been a minute ago.
      await site.sql("update waybill.claim_uptime set until = until - 60000");
      await sleep(request.leaseMs);
    }
    expect(await site.executions("first")).to.eql([...Array(7).fill("LOST"), "RUNNING"]);
  });

  it("is held at once if it is unrepeatable", async () => {
    await begin("executor code  unrepeatable", ["a"]);
    let calls = 0;
    const Work = () => new Promise(() => calls++);
    const dying = await site.node({ handlers: { Work } });
    await until(() => calls > 0);
    dying.kill();
    await site.node({ handlers: { Work }, silenceMs: 400 });
    await until(() => site.count("waybill.tasks where held"));
    expect(calls).to.equal(1);
  });
});
