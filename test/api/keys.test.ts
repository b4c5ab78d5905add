import { expect } from "chai";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";

const CREATE = `mutation ($subject: String!, $at: DateTime) {
  createKey(subject: $subject, grants: "read", expiresAt: $at) { id key }
}`;
const KEYS = `query ($state: KeyState, $first: Int, $after: String) {
  keys(state: $state, first: $first, after: $after) {
    nodes { subject state expiresAt } pageInfo { hasNextPage endCursor }
  }
}`;
const LATER = "2100-01-01T00:00:00.000Z";

describe("a tenant's keys", () => {
  const api = useApi();
  const expire = (id) =>
    api.database.pool.query("update waybill.api_keys set expires_at = now() where id = $1", [id]);

  it("stop at their expiry, for requests and for open streams", async () => {
    const { admin } = await api.tenant();
    const { id, key } = await admin.get(CREATE, { subject: "sam", at: LATER });
    const stream = api.as(key).subscribe("subscription { events { kind } }");
    await stream.ready;
    await admin.publish("Opened", { no: "A1", customer: "acme" });
    const seen = await until(() => stream.items.length);
    expect((await api.as(key).get("{ me { subject } }")).subject).to.equal("sam");

    await expire(id);
    const refusal = { code: "UNAUTHENTICATED", message: "the API key has expired" };
    expect(await api.as(key).refusal("{ me { subject } }")).to.include(refusal);
    await admin.publish("Opened", { no: "A2", customer: "acme" });
    expect(await until(() => stream.error)).to.deep.equal(refusal);
    expect(stream.items).to.have.length(seen);
  });

  it("are not made already expired", async () => {
    const { admin } = await api.tenant(null);
    const refusal = await admin.refusal(CREATE, { subject: "sam", at: "2020-01-01T00:00:00Z" });
    expect(refusal.message).to.include("which has passed");
  });

  it("are listed newest first, by state and in pages, and to no other tenant", async () => {
    const [{ admin }, other] = [await api.tenant(null), await api.tenant(null)];
    await expire((await admin.get(CREATE, { subject: "old", at: LATER })).id);
    const { id } = await admin.get(CREATE, { subject: "gone" });
    await admin.get(`mutation { revokeKey(id: "${id}") }`);
    await admin.get(CREATE, { subject: "new", at: LATER });
    const listed = async (variables, caller = admin) =>
      (await caller.get(KEYS, variables)).nodes.map((it) => `${it.subject} ${it.state}`);

    expect(await listed({})).to.deep.equal([
      "new ACTIVE",
      "gone REVOKED",
      "old EXPIRED",
      "root ACTIVE",
    ]);
    const { nodes, pageInfo } = await admin.get(KEYS, { state: "ACTIVE", first: 1 });
    expect([nodes[0].expiresAt, pageInfo.hasNextPage]).to.deep.equal([LATER, true]);
    const after = pageInfo.endCursor;
    expect(await listed({ state: "ACTIVE", after })).to.deep.equal(["root ACTIVE"]);
    expect(await listed({}, other.admin)).to.deep.equal(["root ACTIVE"]);
    expect(await listed({ after }, other.admin)).to.deep.equal([]);
    expect((await admin.refusal(KEYS, { after: "x" })).code).to.equal("BAD_USER_INPUT");
  });
});
