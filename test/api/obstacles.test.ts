import { expect } from "chai";
import { useApi } from "./support/api.js";

const packWith = (first) => `
case JOB key no { no: Code }
message Opened for JOB { no: Code }
message Early for JOB keep 1d { no: Code }
role DESK { owner "lead" }
workflow SIGN() for JOB owner DESK on failure hold {
  outcome DONE
  review ${first} = 1 { after 1d { fail "late" } }
  each copies = copy in [1] join all {
    review signed = copy { by other than ${first}  after 1d { fail "late" } }
    after 2d { fail "late" }
  }
  wait early = Early { after 1d { fail "late" } }
  complete DONE
}
process WORK for JOB on failure hold { begin on Opened { start SIGN() } }`;

describe("what a client is told before it acts", () => {
  const api = useApi();

  it("knows who did the step before a review, though a migration has renamed it", async () => {
    const { admin, caller, deploy } = await api.tenant(packWith("checked"));
    const colleague = await caller({ roles: ["DESK"] });
    await admin.publish("Opened", { no: "J1" });
    const OPEN = "{ reviews { nodes { id task { needsSomeoneElse } } } }";
    const open = async (who) => (await who.get(OPEN)).nodes[0];
    const barred = async () =>
      [await open(admin), await open(colleague)].map((it) => it.task.needsSomeoneElse);
    const { id } = await open(admin);
    await admin.get(
      `mutation { decideReview(input: { id: "${id}", expectedVersion: 1, decision: APPROVE }) { id } }`,
    );
    expect(await barred()).to.deep.equal([true, false]);

    await deploy(packWith("verified"));
    const { nodes } = await admin.get(
      "{ processInstances { nodes { id expectedVersion: version } } }",
    );
    const renames = [{ from: "SIGN.checked", to: "SIGN.verified" }];
    const input = { instances: nodes, toRelease: 2, renames, reason: "renamed" };
    const MIGRATE = "mutation ($input: MigrateInput!) { migrate(input: $input) { state } }";
    expect(await admin.get(MIGRATE, { input })).to.deep.equal([{ state: "MIGRATED" }]);
    expect(await barred()).to.deep.equal([true, false]);
  });

  it("says in the timeline that a message is kept", async () => {
    const { admin } = await api.tenant(packWith("checked"));
    for (const message of ["Opened", "Early"]) await admin.publish(message, { no: "J1" });
    const { events } = await admin.get(
      `{ case(type: "JOB", key: "J1") { events { nodes { kind data } } } }`,
    );
    const told = events.nodes.filter(({ kind }) => kind === "MESSAGE_DISPATCHED");
    expect(told.map(({ data }) => data.kept)).to.deep.equal([undefined, true]);
  });
});
