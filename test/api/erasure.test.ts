import { expect } from "chai";
import { verifyDatabase } from "../../src/store/verify.js";
import { dump } from "../operations/backup.js";
import { waybill } from "../support/cli.js";
import { until } from "../support/until.js";
import { PUBLISH, startApi } from "./support/api.js";

const PACK = `
type Contact { email: Text  ensure contains(email, "@") else "an address has an @" }
case JOB key no {
  no: Code, email: Text = "", name: Text = "", tag: Code?, phone: Int?, born: Date?, contact: Contact?
  file: Evidence?, crew: [Text] = [], changes: Int = 0
  index email = case.email
}
message Go for JOB { no: Code, email: Text, name: Text, file: Evidence? }
message Paper for JOB { no: Code, from: Text }
message Note for JOB { no: Code, text: Text }
message Crew for JOB { no: Code, crew: [Text] }
message Mail for JOB by email { email: Text, text: Text }
message Stop for JOB { no: Code }
role DESK { owner "desk"  reads *  channels MAIL }
channel MAIL(text: Text) { }
channel CHAT(text: Text) { album 1ms }
skill Letter(name: Text) -> Text { executor code }
workflow WORK() for JOB owner DESK on failure hold {
  outcome DONE(text: Text)
  task letter = Letter(name: case.name)
  send told = MAIL(text: letter)
  alert "call \${case.name}"
  wait paper = Paper { where it.from == case.email  after 9d { fail "late" } }
  complete DONE(text: letter)
}
workflow BOARD(crew: [Text]) for JOB owner DESK on failure hold {
  outcome DONE
  each aboard = person in crew key person join all { sleep nap = 1d  after 9d { fail "late" } }
  complete DONE
}
calendar OFFICE "UTC" { open mon..sun "00:00".."23:00" }
message Ring for JOB keep 0s { no: Code, phone: Int, how: Text }
message Watch for JOB { no: Code, phone: Int }
message Slip for JOB { no: Code, day: Date }
workflow CALL(phone: Int) for JOB owner DESK on failure hold {
  outcome DONE
  wait rung = Ring { where it.phone == phone and it.how == "express"  remind every 1h of OFFICE { }  after 9d { fail "late" } }
  complete DONE
}
workflow SLIP(day: Date) for JOB owner DESK on failure hold {
  outcome DONE
  fail "no \${day}"
}
process Q for JOB on failure hold {
  begin on Watch as it { start CALL(phone: it.phone) }
  rule slip on Slip as it { start SLIP(day: it.day) }
  rule never on Note as it when it.text == "x" { alert "x" }
}
process P for JOB on failure hold {
  begin on Go as go {
    set case.email = go.email
    set case.name = go.name
    set case.tag = code(go.name)
    set case.file = go.file
    start WORK()
  }
  rule crew on Crew as it { start BOARD(crew: it.crew) }
  rule changed when not contains(case.email, "@") { set case.changes = case.changes + 1 }
  rule mail on Mail { alert "mail" }
  rule stop on Stop { cancel "stopped" }
}
router R for CHAT as post owner DESK {
  rule note when contains(post.text, "#") {
    for no in tail(post.text) { publish Note(no: code(no), text: post.text) }
  }
}
function tail(text: Text) -> [Text] = filter(["A", "B"], no => contains(text, "#\${no}"))`;

const config = {
  handlers: { Letter: ({ name }) => `Dear ${name}, ${"and so on ".repeat(20)}` },
};
const ERASE = `mutation ($key: [String!] = "A", $texts: [String!], $evidence: [ID!], $whole: Boolean,
    $reason: String = "asked") {
  erase(type: "JOB", key: $key, texts: $texts, evidence: $evidence, whole: $whole, reason: $reason) {
    recordsChanged filesDeleted
  }
}`;
const CORRECT = `mutation ($facts: JSON!, $version: Int!) {
  correctFacts(type: "JOB", key: "A", facts: $facts, expectedVersion: $version, reason: "so") { id }
}`;
const POST = `mutation ($input: PostInput!) { post(input: $input) { duplicate } }`;

describe("an erasure", () => {
  let api, other, admin;
  let people = 0;
  let email, name;
  const job = (no = "A", fields = "facts") =>
    admin.get(`{ case(type: "JOB", key: "${no}") { ${fields} } }`);
  const workflows = async () =>
    (await job("A", "processInstances { workflowInstances { nodes { state output } } }"))
      .processInstances[0].workflowInstances.nodes;
  const correct = (facts) =>
    until(async () => {
      const { errors } = await admin.ask(CORRECT, { facts, ...(await job("A", "version")) });
      return !errors;
    });
  const upload = async (body) => {
    const headers = { ...admin.headers, "content-type": "text/plain" };
    return (await (await fetch(`${api.url}/evidence`, { method: "POST", headers, body })).json())
      .id;
  };
  const download = async (id) =>
    (await fetch(`${api.url}/evidence/${id}`, { headers: admin.headers })).status;
  const go = async (no, more = {}, id = `go-${email}`) => {
    const answer = await admin.publish("Go", { no, email, name, ...more }, { id });
    await until(async () => {
      const { nodes } = await admin.get("{ alerts { nodes { text case { key } } } }");
      return nodes.some((it) => it.text.startsWith("call") && it.case.key[0] === no);
    });
    return answer;
  };
  const post = (id, text, photos = [], thread = "t") =>
    admin.get(POST, { input: { channel: "CHAT", id, sender: email, thread, text, photos } });
  const notes = async (count) =>
    until(async () => {
      const { nodes } = await admin.get(`{ dispatches { nodes { message } } }`);
      return nodes.filter(({ message }) => message === "Note").length === count;
    });
  const stored = () => dump(api.databaseUrl, "--data-only").toLowerCase();
  const finish = async (no = "A") => {
    await admin.publish("Stop", { no });
    const deliveries = await admin.get(`{ deliveries(states: ACCEPTED) { nodes { id } } }`);
    for (const { id } of deliveries.nodes) {
      await until(
        async () =>
          !(
            await admin.ask(
              `mutation { reconcileDelivery(id: "${id}", finding: FAILED, reason: "no") { id } }`,
            )
          ).errors,
      );
    }
    for (const { id } of (await admin.get(`{ alerts(open: true) { nodes { id } } }`)).nodes) {
      await admin.get(`mutation { resolveAlert(id: "${id}", reason: "seen") { id } }`);
    }
  };

  before(async () => {
    api = await startApi({ config });
    other = await startApi({ config, databaseUrl: api.databaseUrl });
  });
  after(() => Promise.all([api.stop(), other.stop()]));
  beforeEach(async () => {
    ({ admin } = await api.tenant(PACK));
    [email, name] = [`linh+${++people}@example.com`, `Trần "Thùy" Linh${people}x`];
  });
  afterEach(async () => expect(await verifyDatabase(api.database)).to.eql([]));

  it("leaves the text nowhere in a dump, and the case goes on", async () => {
    await go("A");
    await admin.publish("Note", { no: "A", text: `see ?to=${encodeURIComponent(email)}` });
    await post("1", `#A is for ${email.toUpperCase()}`);
    await post("2", `who is ${name.replace(" ", "  ")}?`);
    await notes(2);
    const forms = [email, `linh${people}x`, encodeURIComponent(email).toLowerCase()];
    const before = stored();
    for (const form of forms) expect(before).to.include(form);

    const texts = [email, name.normalize("NFD")];
    await other.as(admin.bearer).get(ERASE, { texts, reason: `${email} asked` });
    const after = stored();
    for (const form of forms)
      expect(after.split("\n").filter((line) => line.includes(form))).to.eql([]);
    expect((await job()).facts).to.include({ email: "[erased]", tag: "[erased]", changes: 0 });
    const { nodes } = await admin.get(
      `{ events(filter: { kinds: CASE_ERASED, caseType: "JOB" }) { nodes { actor data } } }`,
    );
    expect(nodes).to.eql([
      {
        actor: "root",
        data: { type: "JOB", whole: false, texts: 2, files: 0, reason: "[erased] asked" },
      },
    ]);

    expect(
      (await admin.publish("Go", { no: "A", email, name }, { id: `go-${email}` })).duplicate,
    ).to.equal(true);
    await admin.publish("Paper", { no: "A", from: "[erased]" });
    const [{ state, output }] = await workflows();
    expect([state, output.text.slice(0, 15)]).to.eql(["COMPLETED", "Dear [erased], "]);
    expect(stored()).not.to.include(email);
  });

  it("still refuses other content under an erased message's id", async () => {
    await go("A", {}, "1");
    await admin.get(ERASE, { texts: [email] });
    const input = { message: "Go", id: "1", payload: { no: "A", email, name: "Somebody" } };
    expect((await admin.refusal(PUBLISH, { input })).code).to.equal("CONFLICT");
  });

  it("leaves other cases alone, and their posts", async () => {
    await go("A");
    await go("B");
    await post("1", `#B is for ${name}`);
    await post("2", `#B and #A are for ${name}`);
    await notes(3);
    await admin.get(ERASE, { texts: [name] });
    expect((await job("B")).facts.name).to.equal(name);
    const posts = await admin.get(`{ posts(channel: "CHAT") { text } }`);
    expect(posts.map(({ text }) => text)).to.have.members([
      `#B is for ${name}`,
      "#B and #A are for [erased]",
    ]);
  });

  it("takes a case from under an erased value, and its messages with it", async () => {
    await admin.publish("Mail", { email, text: "early" }, { id: "early" });
    await go("A");
    await until(
      async () => (await admin.get(`{ cases(search: "linh") { totalCount } }`)).totalCount,
    );
    await admin.get(ERASE, { texts: [email, name] });
    expect(stored()).not.to.include(email);
    expect((await admin.get(`{ cases(search: "linh") { totalCount } }`)).totalCount).to.equal(0);
    expect(
      (await admin.publish("Mail", { email, text: "early" }, { id: "early" })).duplicate,
    ).to.equal(true);
    expect(stored()).not.to.include(email);
  });

  it("does not touch Waybill's own words, or the program's names", async () => {
    await go("A", { name: "Paper Letter Waiting Root" });
    await admin.get(ERASE, {
      texts: ["paper", "letter", "waiting", "work", "desk", "path", "open"],
    });
    await admin.publish("Paper", { no: "A", from: email });
    expect((await workflows())[0].state).to.equal("COMPLETED");
  });

  it("takes an address out of its thread's id, once no other case needs it", async () => {
    const thread = `${email} <1@mail.example.com>`;
    await go("A");
    await go("B");
    await post(`<${email}>`, `#A is for ${name}`, [], thread);
    await post("2", "#B too", [], thread);
    await notes(2);
    const holders = (text) =>
      stored()
        .split("\n")
        .filter((line) => line.includes(text));
    await admin.get(ERASE, { texts: [email] });
    await other.as(admin.bearer).get(ERASE, { texts: [email], key: "B" });
    expect(holders(email)).to.eql([]);

    for (const id of [`<${email}>`, "2"]) {
      expect(await post(id, "#A again", [], thread)).to.eql({ duplicate: true });
    }
    await admin.get(ERASE, { texts: [name] });
    expect(await admin.get(`{ posts(channel: "CHAT") { text } }`)).to.eql([
      { text: "#B too" },
      { text: "#A is for [erased]" },
    ]);

    expect(await post("3", "#A is new", [], thread)).to.eql({ duplicate: false });
    await notes(3);
    await finish();
    await admin.get(ERASE, { texts: [email], whole: true });
    expect(holders(email)).to.eql([]);
  });

  it("keeps a wait's match, its calendar and its pause as they were", async () => {
    await admin.publish("Watch", { no: "A", phone: 84911234500 });
    await admin.publish("Ring", { no: "A", phone: 84907654321, how: "post" });
    await admin.publish("Note", { no: "A", text: `${"x".repeat(105)} ${email}` });
    await admin.publish("Slip", { no: "A", day: "1985-11-02" });
    expect(stored()).to.include("84,907,654,321").and.include(`x linh+${people}@ex`);
    const { message } = await admin.refusal(ERASE, { texts: ["1985-11-02"] });
    expect(message).to.match(/the input of SLIP.*dismiss/);

    await admin.get(ERASE, {
      texts: ["express", "1234", "office", "failed", "84907654321", email],
    });
    expect(stored()).not.to.include("84,907,654,321").and.not.include(`linh+${people}@`);
    expect(await admin.get("{ pausedInstanceCount }")).to.equal(0);
    const sql = 'select from waybill.frames where live and body like \'%"calendar":"OFFICE"%\'';
    expect((await api.database.pool.query(sql)).rows).to.have.length(1);
    const ring = { no: "A", phone: 84911234500, how: "express" };
    expect((await admin.publish("Ring", ring)).dispatch.kind).to.equal("ATTACH");
  });

  it("keeps the facts of a case that has ended valid, since it can begin again", async () => {
    await go("A");
    await correct({ born: "1985-11-02" });
    await finish();
    expect((await admin.refusal(ERASE, { texts: ["1985-11-02"] })).message).to.include("born");
    await correct({ born: null });
    await admin.get(ERASE, { texts: ["1985-11-02"] });
  });

  it("changes nothing if the case could not go on, and its advice works", async () => {
    await go("BK-1042");
    await go("A");
    await correct({ contact: { email }, born: "1990-04-17", phone: 84901234567 });
    await admin.publish("Crew", { no: "A", crew: ["Minh Anh", "Quang"] });
    const refused = async (text, key = "A") => {
      const { code, message } = await admin.refusal(ERASE, { texts: [name, text], key });
      return `${code} ${message}`;
    };
    expect(await refused("1042", "BK-1042")).to.match(/^CONFLICT .* the case's key/);
    expect(await refused(email)).to.match(/^CONFLICT .*an address has an @.*correctFacts/);
    expect(await refused("1990-04-17")).to.match(/^CONFLICT .*born/);
    expect(await refused("849 0123 4567")).to.match(/^CONFLICT .*phone/);
    expect(await refused("Minh Anh")).to.match(/^CONFLICT .*the key of a branch of BOARD/);
    for (const short of ["An", " a b ", "...@@@", "rase"]) {
      expect(await refused(short)).to.match(/^BAD_USER_INPUT texts\[1\]: is too short/);
    }
    expect((await job()).facts.name).to.equal(name);

    await correct({ contact: null, born: null, phone: null });
    await admin.get(ERASE, { texts: [email, "1990-04-17", "84901234567"] });
    expect(stored()).not.to.match(/1990-04-17|84901234567/);
  });

  it("deletes a file that the case cites, and no other", async () => {
    const [file, unrelated] = [await upload("a passport"), await upload("a bill")];
    await go("A", { file });
    expect(await job("A", "files { id }")).to.eql({ files: [{ id: file }] });
    expect((await admin.refusal(ERASE, { evidence: [unrelated] })).code).to.equal("NOT_FOUND");
    const env = { WAYBILL_URL: api.url, WAYBILL_KEY: admin.bearer };
    const words = [
      "case",
      "erase",
      "JOB",
      "A",
      "--evidence",
      file,
      "--text",
      "-",
      "--reason",
      "so",
    ];
    const { stdout } = await waybill(words, { env, input: `\uFEFF${email}\r\n\r\n` });
    expect(stdout).to.match(/^Changed \d+ records, and deleted 1 file/);
    expect([await download(file), await download(unrelated)]).to.eql([404, 200]);
    expect(stored()).not.to.match(
      new RegExp(`${Buffer.from("a passport").toString("hex")}|linh\\+${people}@`),
    );
  });

  it("deletes a whole case that has nothing open, with the files and posts that are its alone", async () => {
    const [own, shared] = [await upload("own"), await upload("shared")];
    await go("A", { file: shared });
    await go("B", { file: shared, email: "b@example.com", name: "Somebody" }, "b");
    await post("1", "#A has a dented door", [own]);
    await notes(1);
    expect((await admin.refusal(ERASE, { whole: true })).message).to.include("live process");
    await finish();

    expect(await admin.get(ERASE, { whole: true })).to.include({ filesDeleted: 1 });
    expect([await job(), await download(own), await download(shared)]).to.eql([null, 404, 200]);
    const left = stored();
    for (const text of [email, "dented"])
      expect(left.split("\n").filter((line) => line.includes(text))).to.eql([]);
    const { nodes } = await admin.get(
      `{ events(filter: { kinds: CASE_ERASED }) { nodes { actor data } } }`,
    );
    expect(nodes[0]).to.deep.nested.include({
      actor: "root",
      "data.whole": true,
      "data.reason": "asked",
    });
    expect(await admin.get(`{ posts(channel: "CHAT") { text } }`)).to.eql([{ text: "[erased]" }]);
  });
});
