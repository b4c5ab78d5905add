import { expect } from "chai";
import { listBindings, writeBinding } from "../../src/store/outbox/bindings.js";
import { listReleases } from "../../src/store/reads/releases.js";
import { JOBS, TENANT, useInstallation } from "../runtime/installation.js";

describe("a tenant's lists", () => {
  const site = useInstallation();

  it("give its releases, newest first, in pages", async () => {
    for (const name of ["A", "B"]) await site.deploy(`${JOBS} enum ${name} { RED }`);
    await site.deploy(JOBS, "other");
    const page = async (before, limit) =>
      (await listReleases(site.database, TENANT, before, limit)).map(({ number }) => number);
    expect([await page(null, 2), await page(2, 2), await page(undefined, 0)]).to.eql([
      [3, 2],
      [1],
      [],
    ]);
  });

  it("give the binding in force for each of its channels", async () => {
    await site.deploy(JOBS, "other");
    for (const [tenant, channel, n] of [
      [TENANT, "B", 1],
      [TENANT, "A", 2],
      [TENANT, "B", 3],
      ["other", "C", 4],
    ]) {
      const binding = { tenant, channel, connector: "sandbox", settings: { n } };
      await writeBinding(site.database.pool, { ...binding, actor: "test", place: "" });
    }
    const bindings = await listBindings(site.database, TENANT);
    expect(bindings.map(({ channel, version, settings }) => [channel, version, settings])).to.eql([
      ["A", 1, { n: 2 }],
      ["B", 2, { n: 3 }],
    ]);
  });
});
