import { expect } from "chai";
import fc from "fast-check";
import { createHash, randomBytes } from "node:crypto";
import { request } from "node:http";
import pg from "pg";
import { followLink, signedPath } from "../../../src/api/evidence/links.js";
import { CONNECTION_DEFAULTS } from "../../../src/store/connection.js";
import { EvidenceStore } from "../../../src/store/evidence.js";
import { createKey } from "../../../src/store/keys.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { startStack } from "../../executors/stack.js";

const PACK = `
case JOB key no { no: Code  customer: Code?  scan: Evidence?  internal: Evidence?  note: Text = "" }
message Filed for JOB { no: Code  customer: Code?  scan: Evidence?  internal: Evidence?  note: Text = "" }
message Inspect for JOB { no: Code  photo: Evidence }
role SHIPPER { scope JOB.customer  reads scan, note  publishes Filed }
role WATCHER { scope JOB.customer }
role DEPOT { owner "lead" }
channel CHAT(text: Text) { title "Chat" }
router CHATS for CHAT as post owner DEPOT { rule all when true { ignore "chatter" } }
skill Stamp(photo: Evidence) -> Evidence { executor code }
skill Grade(photo: Evidence) -> Evidence? { executor external }
skill Sign() -> Evidence? { executor human }
workflow CHECK(photo: Evidence) for JOB owner DEPOT on failure hold {
  outcome DONE
  task stamped = Stamp(photo: photo)
  task graded = Grade(photo: stamped)
  task signed = Sign() { after 1d { fail "late" } }
  review checked = stamped { after 1d { fail "late" } }
  complete DONE
}
process FILING for JOB on failure hold {
  begin on Filed as m {
    set case.customer = m.customer  set case.scan = m.scan
    set case.internal = m.internal  set case.note = m.note
    complete
  }
}
process INSPECTION for JOB on failure hold {
  begin on Inspect as m { start CHECK(photo: m.photo) }
  rule done on CHECK.DONE { complete }
}`;

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

describe("evidence", () => {
  let stack;
  let pool;
  const keys = {};

  before(async () => {
    const Stamp = async ({ photo }, { read, store }) =>
      store(Buffer.concat([await read(photo), Buffer.from(" stamped")]), "image/png");
    stack = await startStack(PACK, { handlers: { Stamp } });
    pool = new pg.Pool({ ...CONNECTION_DEFAULTS, connectionString: stack.app.databaseUrl });
    for (const [subject, rights] of Object.entries({
      admin: { grants: ["admin"] },
      reader: { grants: ["read"] },
      bridge: { grants: ["publish"] },
      worker: { grants: ["work"] },
      idle: { grants: ["work"] },
      depot: { roles: ["DEPOT"] },
      acme: { roles: ["SHIPPER"], party: "ACME" },
      globex: { roles: ["SHIPPER"], party: "GLOBEX" },
      watcher: { roles: ["WATCHER"], party: "ACME" },
      foreign: { grants: ["admin"], tenant: "other" },
    })) {
      keys[subject] = (await createKey(pool, { tenant: "default", subject, ...rights })).key;
    }
  });

  after(async () => {
    await pool.end();
    await stack.stop();
  });

  const bearer = (who) => ({ authorization: `Bearer ${keys[who]}` });
  const post = (who, body, headers = { "content-type": "image/png" }) =>
    fetch(`${stack.app.url}/evidence`, {
      method: "POST",
      body,
      duplex: "half",
      headers: { ...bearer(who), ...headers },
    });
  const upload = async (who, body = randomBytes(8), headers?) =>
    (await (await post(who, body, headers)).json()).id;
  const get = (who, id) => fetch(`${stack.app.url}/evidence/${id}`, { headers: bearer(who) });
  const count = async (from) =>
    (await pool.query(`select count(*) from waybill.${from}`)).rows[0].count;
  const publish = (who, message, payload) =>
    stack.request(
      "mutation($input: PublishInput!) { publish(input: $input) { duplicate } }",
      { input: { message, payload } },
      keys[who],
    );

  async function whoGets(id) {
    const answers = await Promise.all(
      Object.keys(keys).map(async (who) => [who, await get(who, id)]),
    );
    for (const [, { status }] of answers) expect(status).to.be.oneOf([200, 404]);
    return answers.filter(([, { ok }]) => ok).map(([who]) => who);
  }

  function expectUnknown({ errors }, id) {
    expect(errors?.[0].extensions.code).to.equal("BAD_USER_INPUT");
    expect(errors[0].message).to.equal(`there is no evidence "${id}"`);
  }

  it("comes back as it was sent, whatever its size and type", async () => {
    const sizes = fc
      .tuple(fc.nat(3), fc.integer({ min: -1, max: 1 }))
      .map(([chunks, off]) => Math.max(1, chunks * 262_144 + off));
    const types = fc.constantFrom("image/jpeg", "application/json", "text/plain", undefined);
    await fc.assert(
      fc.asyncProperty(sizes, types, async (size, type) => {
        const bytes = randomBytes(size);
        const stored = await (
          await post("bridge", bytes, type ? { "content-type": type } : {})
        ).json();
        expect(stored).to.deep.equal({ id: stored.id, sha256: sha256(bytes) });
        const response = await get("bridge", stored.id);
        expect(response.headers.get("content-type")).to.include(type ?? "octet-stream");
        expect(sha256(await response.bytes())).to.equal(stored.sha256);
      }),
      { seed: 1, numRuns: 15 },
    );
  });

  it("keeps equal bytes once, under one id for each sender", async () => {
    const bytes = randomBytes(600_000);
    const senders = ["acme", "acme", "acme", "globex", "foreign"];
    const ids = await Promise.all(senders.map((who) => upload(who, bytes)));
    expect(ids.map((id) => ids.indexOf(id))).to.deep.equal([0, 0, 0, 3, 4]);
    expect(await count(`evidence_chunks where sha256 = '${sha256(bytes)}'`)).to.equal(2 * 3);
  });

  it("is stored only by who may publish or finish something", async () => {
    const senders = ["nobody", "reader", "watcher", "acme", "depot", "worker"];
    const statuses = await Promise.all(senders.map(async (who) => (await post(who, "x")).status));
    expect(statuses).to.deep.equal([401, 403, 403, 200, 200, 200]);
    expect((await get("nobody", await upload("admin"))).status).to.equal(401);
  });

  it("is refused past its limit, declared or not, and leaves nothing", async () => {
    const before = await count("evidence_chunks");
    const large = Buffer.alloc(DEFAULT_LIMITS.evidenceBytes + 1);
    for (const body of [large, new Blob([large, large]).stream()]) {
      const response = await post("admin", body);
      expect(response.status).to.equal(413);
      expect(await response.text()).to.include("WAYBILL_LIMIT_EVIDENCE_BYTES");
    }
    expect(await count("evidence_chunks")).to.equal(before);
    expect((await post("admin", large.subarray(1))).status).to.equal(200);
  });

  it("is refused when it is empty, a form or compressed", async () => {
    const form = new FormData();
    form.append("file", new Blob(["x"]));
    const zipped = { "content-type": "image/png", "content-encoding": "gzip" };
    const answers = [
      await post("admin", ""),
      await post("admin", form, {}),
      await post("admin", "x", zipped),
    ];
    expect(answers.map(({ status }) => status)).to.deep.equal([400, 400, 400]);
  });

  it("is not kept when its upload is cut short", async () => {
    const before = await count("evidence");
    const headers = { ...bearer("admin"), "content-type": "image/png", "content-length": 1e6 };
    const upload = request(`${stack.app.url}/evidence`, { method: "POST", headers });
    await new Promise((resolve) =>
      upload.on("error", resolve).write(randomBytes(500_000), () => upload.destroy()),
    );
    expect((await post("admin", randomBytes(500_000))).status).to.equal(200);
    expect(await count("evidence")).to.equal(before + 1);
  });

  for (const type of [
    "text/html",
    "Image/SVG+XML",
    "application/xhtml+xml",
    "text/xml",
    "text/javascript",
    "multipart/x-mixed-replace",
    "video/x+xml",
    'text/html;x="a,image/png"',
  ]) {
    it(`of type ${type} is served as an inert download`, async () => {
      const id = await upload("admin", "<script>alert(1)</script>", { "content-type": type });
      expect(Object.fromEntries((await get("admin", id)).headers)).to.include({
        "content-type": "application/octet-stream",
        "content-disposition": "attachment",
        "content-security-policy": "default-src 'none'; sandbox",
        "x-content-type-options": "nosniff",
      });
    });
  }

  it("is seen by who sees a fact that cites it, and not through a text that names it", async () => {
    const [scan, internal, note] = [
      await upload("bridge"),
      await upload("bridge"),
      await upload("bridge"),
    ];
    expect(await whoGets(scan)).to.deep.equal(["admin", "reader", "bridge"]);
    await publish("bridge", "Filed", { no: "F", customer: "ACME", scan, internal, note });
    expect(await whoGets(scan)).to.deep.equal(["admin", "reader", "bridge", "acme"]);
    expect(await whoGets(internal)).to.deep.equal(["admin", "reader", "bridge"]);
    expect(await whoGets(note)).to.deep.equal(["admin", "reader", "bridge"]);
    expect(await whoGets("ev_%00")).to.deep.equal([]);

    const filed = { no: "F", customer: "ACME" };
    expect(await publish("acme", "Filed", { ...filed, scan })).not.to.have.property("errors");
    expectUnknown(await publish("acme", "Filed", { ...filed, scan: internal }), internal);
  });

  it("that does not exist or is another tenant's is cited by no message, post or correction", async () => {
    await publish("admin", "Filed", { no: "G" });
    const { version } = await stack.app.case("JOB", "G");
    for (const id of ["made-up", `ev_${"0".repeat(32)}`, await upload("foreign")]) {
      expectUnknown(await publish("admin", "Filed", { no: "G", scan: id }), id);
      for (const mutation of [
        `post(input: { channel: "CHAT", id: "1", sender: "a", thread: "t", photos: ["${id}"] }) { id }`,
        `correctFacts(type: "JOB", key: "G", facts: { scan: "${id}" }, expectedVersion: ${version}, reason: "r") { id }`,
      ]) {
        expectUnknown(await stack.request(`mutation { ${mutation} }`), id);
      }
    }
  });

  it("goes through a handler, an external worker, a person and a review, each citing only what they see", async () => {
    const photo = await upload("bridge", "photo");
    const secret = await upload("admin");
    const as = (who, mutation) => stack.request(`mutation { ${mutation} }`, {}, keys[who]);
    await publish("bridge", "Inspect", { no: "I", photo });

    const claim = await as(
      "worker",
      `claimTasks(skills: ["Grade"], waitSeconds: 10) { leaseToken input }`,
    );
    const [{ leaseToken, input }] = claim.data.claimTasks;
    expect(await (await get("worker", input.photo)).text()).to.equal("photo stamped");
    expect(await whoGets(input.photo)).to.deep.equal(["admin", "reader", "worker", "depot"]);
    const complete = (more) =>
      as("worker", `completeTask(leaseToken: "${leaseToken}", ${more}) { id }`);
    expectUnknown(await complete(`result: "${secret}"`), secret);
    expectUnknown(await complete(`evidence: ["${photo}"]`), photo);
    expect(await complete(`result: "${input.photo}"`)).not.to.have.property("errors");

    const signing = await stack.task("I", "WAITING_INPUT");
    const finish = (more) =>
      as("depot", `finishTask(id: "${signing.id}", ${more}) { evidence { id } }`);
    expectUnknown(await finish(`result: "${secret}"`), secret);
    expectUnknown(await finish(`evidence: ["${secret}"]`), secret);
    expect((await finish(`evidence: ["${photo}"]`)).data.finishTask.evidence).to.deep.equal([
      { id: photo },
    ]);

    const { evidence } = await stack.task("I", "WAITING_REVIEW");
    expect(evidence[0]).to.include({ sha256: sha256("photo stamped"), mediaType: "image/png" });
    expect(evidence[0].origin).to.match(/^task /);
    const [review] = (await stack.data("{ reviews { nodes { id version } } }")).nodes;
    const correction = `id: "${review.id}", expectedVersion: ${review.version}, decision: CORRECT, correction: "${secret}"`;
    expectUnknown(await as("depot", `decideReview(input: { ${correction} }) { id }`), secret);
  });

  it("has a link that needs no key, works on another node and cannot be altered", async () => {
    await publish("admin", "Inspect", { no: "L", photo: await upload("admin", "linked") });
    const [{ id, url }] = (await stack.task("L", "PLANNED")).evidence;
    const response = await fetch(url);
    expect(response.headers.get("content-disposition")).to.equal("inline");
    expect(await response.text()).to.equal("linked stamped");
    const head = await fetch(url, { method: "HEAD" });
    expect(head.headers.get("content-length")).to.equal("14");

    const other = await startStack(PACK, {}, stack.app.databaseUrl);
    const elsewhere = await fetch(url.replace(stack.app.url, other.app.url)).then((it) =>
      it.text(),
    );
    await other.app.stop();
    expect(elsewhere).to.equal("linked stamped");

    for (const altered of [
      url.replace("expires=", "expires=1"),
      url.replace("signature=", "signature=é"),
      url.replace("tenant=default", "tenant=other"),
      url.replace("tenant=default", "tenant=%00"),
      url.replace(id, await upload("admin")),
    ]) {
      expect((await fetch(altered)).status).to.equal(403);
    }
  });

  it("has a link that lasts 15 minutes at least and 30 at most", async () => {
    const store = new EvidenceStore(pool, DEFAULT_LIMITS);
    const [evidence] = await store.find("default", [await upload("admin")]);
    const now = Date.now();
    const query = Object.fromEntries(new URL(signedPath(evidence, now), "http://x").searchParams);
    const after = (minutes) => followLink(store, evidence.id, query, now + minutes * 60_000);
    expect(await after(15)).to.deep.equal(evidence);
    expect(await after(30)).to.equal(undefined);
  });
});
