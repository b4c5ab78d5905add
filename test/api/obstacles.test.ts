import { expect } from "chai";
import { until } from "../support/until.js";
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

const HELD_UNDO = `
case JOB key no { no: Code }
message Opened for JOB { no: Code }
role DESK { owner "lead" }
skill Book() { executor human }
skill Unbook(share: Decimal) { executor human }
workflow TRIP(parts: Int) for JOB owner DESK on failure hold {
  outcome DONE
  task booked = Book() { undo Unbook(share: 1 / parts)  after 1d { fail "late" } }
  sleep nap = 1d
  complete DONE
}
process WORK for JOB on failure hold { begin on Opened { start TRIP(parts: 0) } }`;

const TWO_MESSAGES = `
case JOB key no { no: Code }
message Opened for JOB { no: Code }
channel CHAT(text: Text)
role DESK { owner "lead" }
router BOTH for CHAT as post owner DESK {
  rule both when post.text != "" { publish Opened(no: "J1")  publish Opened(no: "J2") }
}
process WORK for JOB on failure hold { begin on Opened { complete } }`;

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

  it("knows that what is held while it ends cannot be cancelled again", async () => {
    const { admin } = await api.tenant(HELD_UNDO);
    await admin.publish("Opened", { no: "J1" });
    const [task] = (await admin.get("{ tasks { nodes { id } } }")).nodes;
    await admin.get(`mutation { finishTask(id: "${task.id}") { id } }`);
    async function standing() {
      const { nodes } = await admin.get(`{ processInstances { nodes {
        id state cancellable workflowInstances { nodes { state cancellable } }
      } } }`);
      const both = [nodes[0], nodes[0].workflowInstances.nodes[0]];
      return { id: nodes[0].id, told: both.map((it) => `${it.state} ${it.cancellable}`) };
    }
    const { id, told } = await standing();
    expect(told).to.deep.equal(["RUNNING true", "RUNNING true"]);
    const cancel = `mutation { cancelProcess(id: "${id}", reason: "asked") { id } }`;
    await admin.get(cancel);
    expect((await standing()).told).to.deep.equal(["HELD false", "HELD false"]);
    expect((await admin.refusal(cancel)).code).to.equal("CONFLICT");
    expect(await admin.get(`{ task(id: "${task.id}") { rewindable } }`)).to.include({
      rewindable: false,
    });
  });

  it("gives the case of every message that a post led to", async () => {
    const { admin } = await api.tenant(TWO_MESSAGES);
    const input = { channel: "CHAT", id: "1", thread: "t", sender: "s", text: "both" };
    await admin.get("mutation ($input: PostInput!) { post(input: $input) { id } }", { input });
    const keys = await until(async () => {
      const [post] = await admin.get(`{ posts(channel: "CHAT") { dispatches { case { key } } } }`);
      return post.dispatches.length === 2 && post.dispatches.flatMap((it) => it.case.key);
    });
    expect(keys).to.deep.equal(["J1", "J2"]);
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
