import { expect } from "chai";
import { until } from "../support/until.js";
import { HANDLERS, job, JOBS, TENANT, useInstallation } from "./installation.js";

describe("a reply that races the opening of its wait", () => {
  const site = useInstallation();

  it("is taken once, whichever process commits first", async () => {
    const [one, other] = [await site.node(), await site.node()];
    const ids = Array.from({ length: 30 }, (_, number) => `J${number}`);
    await Promise.all(
      ids.flatMap((id, number) => {
        const [opener, replier] = number % 2 ? [one, other] : [other, one];
        return [opener.publish("Await", { id, patience: "P1D" }), replier.publish("Reply", { id })];
      }),
    );
    await site.completed(ids.length);
    for (const id of ids) expect((await site.facts(id)).total, id).to.equal(1);
  });
});

describe("an instance that outlives a deploy and a restart", () => {
  const site = useInstallation();

  it("ends on the release that it began with, while a new one takes the newest", async () => {
    const first = await site.node();
    await first.publish("Await", { id: "OLD", patience: "P1D" });
    await site.deploy(JOBS.replace("set case.total += 1\n", "set case.total += 7\n"));
    await first.engine.stop();

    const second = await site.node();
    await second.publish("Await", { id: "NEW", patience: "P1D" });
    for (const id of ["OLD", "NEW"]) await second.publish("Reply", { id });
    await site.completed(2);
    expect(await site.facts("OLD")).to.include({ total: 1 });
    expect(await site.facts("NEW")).to.include({ total: 7 });
  });

  const joining = (timers) => `${JOBS}
    message Join for JOB { id: Text }
    workflow JOIN() for JOB owner DESK on failure hold {
      outcome DONE
      parallel both join all {
        branch worked { task work = Work(n: 1)  set case.total += work }
        branch answered { wait reply = Reply { ${timers} } }
        after 1d { fail "late" }
      }
      complete DONE
    }
    process JOINING for JOB on failure hold {
      begin on Join { start JOIN() }
      rule finish on JOIN.DONE { complete }
    }`;

  it("takes a half-met join and a fired timer through a migration, and arms a new timer", async () => {
    const fired = "remind 1ms { set case.total += 10 }";
    const totalIs = (total) => until(async () => (await site.facts("J")).total === total);
    await site.deploy(joining(fired));
    const first = await site.node({ handlers: HANDLERS });
    await first.publish("Join", { id: "J" });
    await totalIs(11);
    await first.engine.stop();

    await site.deploy(joining(`${fired}  remind 2ms { set case.total += 100 }`));
    const operator = await site.node();
    const [{ id }] = await site.sql("select id from waybill.processes");
    const move = { processId: id, toRelease: 3, renames: [], results: [], reason: "a reminder" };
    await operator.engine.execute(TENANT, job("J"), { kind: "migrate", ...move });
    await operator.engine.stop();

    const second = await site.node({ handlers: HANDLERS });
    await totalIs(111);
    await second.publish("Reply", { id: "J" });
    await site.completed();
    expect(await site.facts("J")).to.include({ total: 111 });
    expect(await site.executions("work")).to.deep.equal(["SUCCEEDED"]);
  });
});
