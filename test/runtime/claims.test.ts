import { expect } from "chai";
import { HANDLERS, refusalOf, TENANT, useInstallation } from "./installation.js";

describe("a claim", () => {
  const site = useInstallation();
  const claim = ({ engine }, more?) =>
    engine.claim(TENANT, {
      skills: ["Outside"],
      limit: 10,
      leaseMs: 60_000,
      waitMs: 0,
      worker: "erp",
      ...more,
    });
  const complete = ({ engine }, { case: address, attempt: { taskId, token, task } }) => {
    const end = { state: "SUCCEEDED", result: task.input.n };
    return engine.execute(TENANT, address, { kind: "endAttempt", taskId, token, end });
  };

  it("waits for work, also from another process", async () => {
    const [one, two] = await Promise.all([site.node(), site.node()]);
    expect(await claim(one)).to.deep.equal([]);
    const waiting = claim(one, { waitMs: 20_000 });
    await two.publish("Outsource", { id: "a", width: 1 });
    await complete(two, (await waiting)[0]);
    await site.completed();
  });

  it("gives each task to one claimant, within the skill's concurrency and version", async () => {
    const nodes = await Promise.all([site.node(), site.node()]);
    for (const id of ["a", "b"]) await nodes[0].publish("Outsource", { id, width: 3 });
    expect(await claim(nodes[0], { skills: ["Outside@2"] })).to.deep.equal([]);
    const claims = [...nodes, ...nodes].map((node) => claim(node, { skills: ["Outside@1"] }));
    const first = (await Promise.all(claims)).flat();
    expect(new Set(first.map(({ attempt }) => attempt.taskId)).size).to.equal(4);
    expect(first).to.have.length(4);
    for (const claimed of first) await complete(nodes[1], claimed);
    for (const claimed of await claim(nodes[1])) await complete(nodes[0], claimed);
    await site.completed(2);
  });

  it("ends with its lease, and the task is claimed again", async () => {
    const node = await site.node({ handlers: HANDLERS });
    await node.publish("Outsource", { id: "a", width: 1 });
    const [late] = await claim(node, { leaseMs: 100 });
    const [second] = await claim(node, { waitMs: 20_000 });
    expect((await refusalOf(complete(node, late))).code).to.equal("CONFLICT");
    await complete(node, second);
    await site.completed();
  });
});
