import { expect } from "chai";
import { definitionsOf } from "../../../src/runtime/deploy/definitions.js";
import { readRelease } from "../../../src/store/deploy/releases.js";
import { shareRelease } from "../../../src/store/locks.js";
import { withWorkflow } from "../../ir/programs.js";
import { until } from "../../support/until.js";
import { rejection } from "../feed/node.js";
import { errorsOf, useTenants } from "./tenants.js";

const named = (definitions) => definitions.map((it) => `${it.kind} ${it.name} ${it.version}`);

describe("a deploy", () => {
  const newTenant = useTenants();
  const [ONE, TWO] = ["enum E { A } type T { a: Int }", "enum E { A, B }"];

  it("stores a release with its commit, and tells the feed", async () => {
    const { tenant, database, feed, deploy } = newTenant();
    await deploy(ONE);
    const events = feed.subscribe({ tenant });
    const { release, changed, removed } = await deploy(TWO, { commit: "abc123" });

    expect(release).to.include({ number: 2, commit: "abc123", deployedBy: "ci" });
    expect(await readRelease(database.pool, tenant)).to.eql(
      JSON.parse(JSON.stringify(release), (key, value) =>
        key === "deployedAt" ? new Date(value) : value,
      ),
    );
    expect([named(changed), named(removed)]).to.eql([["enum E 2"], ["type T 1"]]);
    const { value: event } = await events.next();
    expect(event).to.include({ kind: "RELEASE_DEPLOYED", actor: "ci", caseKey: null });
    expect(event.at).to.equal(release.deployedAt.getTime());
    expect(event.data).to.include({ release: 2, commit: "abc123" });
    await events.return();
  });

  it("changes nothing after an error or a dry run", async () => {
    const { tenant, database, deploy } = newTenant();
    const broken = await deploy("type T { a: Nothing }");
    expect([broken.release, errorsOf(broken).length]).to.eql([null, 1]);
    const dry = await deploy(TWO, { dryRun: true });
    expect([dry.release, named(dry.changed)]).to.eql([null, ["enum E 1"]]);
    expect(await readRelease(database.pool, tenant)).to.equal(null);
  });

  it("of an unchanged folder makes no release, and brings its comments", async () => {
    const { tenant, database, feed, deploy } = newTenant();
    await deploy(TWO);
    const again = await deploy("/// Grades\nenum E {\n  A\n  B\n}");
    expect([again.release.number, again.changed]).to.eql([1, []]);
    const [stored] = definitionsOf(await readRelease(database.pool, tenant));
    expect(stored.doc).to.equal("Grades");
    expect(stored.source).to.contain("enum E {\n  A\n");
    expect((await feed.page({ tenant, first: 9 })).events).to.have.length(1);
  });

  it("of older text is a new release, with no version reused for other IR", async () => {
    const { deploy } = newTenant();
    for (const text of [ONE, TWO]) await deploy(text);
    expect(named((await deploy(ONE)).changed)).to.eql(["enum E 3", "type T 1"]);
    await deploy(TWO);
    expect(named((await deploy(`${TWO} type T { a: Text }`)).changed)).to.eql(["type T 2"]);
  });

  it("refuses a commit that cannot be stored", async () => {
    const { deploy } = newTenant();
    expect((await rejection(deploy(ONE, { commit: "a\0" }))).code).to.equal("BAD_USER_INPUT");
    expect((await rejection(deploy(ONE, { commit: "a".repeat(513) }))).code).to.equal(
      "LIMIT_EXCEEDED",
    );
  });

  describe("among others at once", () => {
    const texts = ["A", "B", "C", "D"].map((member) => `enum E { ${member} }`);

    it("takes its turn", async () => {
      const { deploy } = newTenant();
      const deployed = await Promise.all(texts.map((text) => deploy(text)));
      const numbers = deployed.map((it) => `${it.release.number} ${it.changed[0].version}`);
      expect(numbers).to.have.members(["1 1", "2 2", "3 3", "4 4"]);
    });

    it("wins alone if they all expect the same release", async () => {
      const { deploy } = newTenant();
      const settled = await Promise.allSettled(
        texts.map((it) => deploy(it, { expectedRelease: 0 })),
      );
      const results = settled.map((it) => it.reason?.code ?? it.value.release.number);
      expect(results).to.have.members([1, "CONFLICT", "CONFLICT", "CONFLICT"]);
    });
  });

  it("waits for a dispatch in flight, and then sees what it stored", async () => {
    const { tenant, database, deploy, storeCase } = newTenant();
    await deploy("case ORDER key id { id: Code, total: Int = 0 }");
    const dispatch = await database.pool.connect();
    await dispatch.query("begin");
    await shareRelease(dispatch, tenant);

    const deploying = deploy('case ORDER key id { id: Code, total: Text = "" }');
    const waiting =
      "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    await until(async () => (await database.pool.query(waiting)).rowCount);
    await storeCase({ total: 5 });
    await dispatch.query("commit").finally(() => dispatch.release());
    expect(errorsOf(await deploying).map((it) => it.code)).to.eql(["incompatible-case"]);
  });

  describe("gives each process a contract", () => {
    const rule = (n) => `rule paid on Paid { alert "${n}" }`;
    const [a, b] = ["task a = Count()", "task b = Count()"];

    it("with the earlier versions that any instance can leave", async () => {
      const { deploy } = newTenant();
      await deploy(withWorkflow(a, rule(1)));
      await deploy(withWorkflow(b, rule(2)));
      const { changed } = await deploy(withWorkflow(`${b} task c = Count()`, rule(3)));
      expect(changed.map((it) => it.contract)).to.eql([
        {
          processCode: "FULFIL",
          version: 3,
          correlation: { businessType: "ORDER", keyFields: ["id"] },
          workflows: [{ code: "SHIP", version: 3, ownerRole: "OPS" }],
          compatibleVersions: [2],
        },
        null,
      ]);
    });

    it("that counts every workflow that a version has run with", async () => {
      const { deploy } = newTenant();
      const compatible = async (text) =>
        (await deploy(text)).release.contracts[0].compatibleVersions;
      await deploy(withWorkflow(`${a} ${b}`, rule(1)));
      await deploy(withWorkflow(a, rule(1)));
      expect(await compatible(withWorkflow(a, rule(2)))).to.eql([]);
      expect(await compatible(withWorkflow(`${a} ${b}`, rule(2)))).to.eql([1]);
    });
  });
});
