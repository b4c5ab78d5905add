import { once } from "node:events";
import * as fs from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect } from "chai";
import PostalMime from "postal-mime";
import { bindChannel } from "../../src/runtime/outbox/bind-channel.js";
import { EvidenceStore } from "../../src/store/evidence.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { refusalOf, TENANT, useInstallation } from "../runtime/installation.js";
import { MAIL_DESK, mailText } from "../support/mail-desk.js";
import {
  hasMailServers,
  MAIL_PASSWORD,
  MAIL_TOKEN,
  startMailServers,
} from "../support/mail-servers.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { useSecrets } from "../support/webhooks.js";

const suite = hasMailServers ? describe : describe.skip;

suite("e-mail, against Exim and Dovecot (node scripts/setup.mjs --mail)", () => {
  const site = useInstallation();
  const listen = useReceivers();
  useSecrets(TENANT, { mail: MAIL_PASSWORD, wrong: "not-the-password", refresh: "refresh-0" });
  let servers, node, desk;
  let letters = 0;
  before(async () => (servers = await startMailServers()));
  after(() => servers?.stop());
  beforeEach(async () => {
    await site.deploy(MAIL_DESK);
    desk = servers.addUser();
  });

  const worker = (options = {}) =>
    site.node({ handlers: {}, egressAllow: ["127.0.0.1"], silenceMs: 900, ...options });
  function bind(more = {}) {
    const settings = JSON.parse(JSON.stringify({ ...servers.settings(desk), ...more }));
    const services = { database: site.database, engine: node.engine, limits: DEFAULT_LIMITS };
    const request = { tenant: TENANT, actor: "test", channel: "MAIL", connector: "mail", settings };
    return bindChannel(services, request);
  }
  async function begin(settings = {}, options = {}) {
    node = await worker(options);
    await bind(settings);
  }
  /** The delivery, after its first attempt. */
  async function write(payload) {
    const id = String(++letters);
    await node.publish("Write", { id, ...payload });
    const text = `select d.state, d.detail ->> 'error' as error, d.detail ->> 'receipt' as receipt
      from waybill.deliveries d join waybill.cases c on c.id = d.case_id
      where c.key = $1 and (d.state <> 'ACCEPTED' or d.detail ->> 'error' notnull)`;
    return until(async () => (await site.sql(text, [JSON.stringify([id])]))[0]);
  }
  const atLeast = (count, sql) =>
    until(async () => {
      const values = (await site.sql(sql)).map((row) => Object.values(row)[0]);
      return values.length >= count && values;
    });
  const heard = (count) =>
    atLeast(count, "select payload from waybill.dispatches where message = 'Heard' order by id");
  const alerts = (count) => atLeast(count, "select text from waybill.alerts order by id");
  const evidence = () => new EvidenceStore(site.database.pool, DEFAULT_LIMITS);
  const arrived = async (user) => PostalMime.parse(await until(() => servers.received(user)[0]));
  const at = (user) => `${user}@mail.test`;
  const ONLY_SENDS = { imap: undefined };

  it("reaches every recipient with its files, and its text adds no header and no file", async () => {
    await begin(ONLY_SENDS);
    const [ann, bob, cat, dan] = [1, 2, 3, 4].map(() => servers.addUser());
    const store = (text) => evidence().add(TENANT, Buffer.from(text), "application/pdf", "test");
    const [paper, secret] = [await store("%PDF 1"), await store("%PDF 2")];
    const { state, receipt } = await write({
      to: `"Ann, B" <${at(ann)}>; ${at(bob)}`,
      cc: [at(cat)],
      bcc: at(dan),
      subject: "Vận đơn\r\nX-Added: 1",
      text: `Đà Nẵng\n.\n${secret}`,
      papers: [paper],
    });
    expect(state).to.equal("SENT");
    for (const user of [ann, bob, cat, dan]) {
      const mail = await arrived(user);
      expect(mail).to.include({ messageId: receipt, subject: "Vận đơn X-Added: 1" });
      expect(mail.text.trim()).to.equal(`Đà Nẵng\n.\n${secret}`);
      expect(mail.headers.map(({ key }) => key))
        .to.not.include("x-added")
        .and.not.include("bcc");
      const files = mail.attachments.map((it) => [it.filename, String(Buffer.from(it.content))]);
      expect(files).to.deep.equal([["papers.pdf", "%PDF 1"]]);
    }
  });

  it("waits on a 4xx and fails on a 5xx or a bad address, and then nobody gets it", async () => {
    await begin({ ...ONLY_SENDS, smtp: `smtps://localhost:${servers.ports.smtps}` });
    const ann = at(servers.addUser());
    const large = await evidence().add(TENANT, Buffer.alloc(3e6), "application/pdf", "test");
    const before = servers.taken().length;
    for (const [payload, state, error] of [
      [{ to: "busy@mail.test" }, "ACCEPTED", "451 try later"],
      [{ to: `${ann}, busy@mail.test` }, "ACCEPTED", "busy@mail.test was refused: 451"],
      [{ to: "unknown@mail.test" }, "FAILED", "550 no such user"],
      [{ to: ann, cc: ["unknown@mail.test"] }, "FAILED", "unknown@mail.test was refused: 550"],
      [{ to: ann, papers: [large] }, "FAILED", "larger than allowed"],
      [{ to: `${ann}\r\nBcc: ${ann}` }, "FAILED", "not a list of addresses"],
      [{ to: `${ann} bob@mail.test` }, "FAILED", "not a list of addresses"],
      [{ to: "no-reply/1@mail.test" }, "FAILED", "could start a loop"],
    ]) {
      const delivery = await write(payload);
      expect(delivery.error).to.include(error);
      expect(delivery.state, error).to.equal(state);
    }
    expect(servers.taken()).to.have.length(before);
  });

  it("is UNKNOWN only if the connection is lost after the mail's end", async () => {
    let cutAfter;
    const proxy = createServer((client) => {
      const server = connect(servers.ports.plainSmtp, "127.0.0.1");
      for (const socket of [client, server]) socket.on("error", () => {});
      if (cutAfter) client.pipe(server).pipe(client);
      client.on("data", (data) => data.includes(cutAfter ?? "never") && client.destroy());
      client.on("close", () => server.end());
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    try {
      const smtp = `smtp://127.0.0.1:${proxy.address().port}`;
      await begin({ ...ONLY_SENDS, smtp, tls: false, attempts: 1, timeoutSeconds: 1 });
      const states = [];
      for (cutAfter of ["EHLO", "RCPT", ".\r\n", undefined]) {
        states.push((await write({ to: at(servers.addUser()) })).state);
      }
      expect(states).to.deep.equal(["FAILED", "FAILED", "UNKNOWN", "FAILED"]);
    } finally {
      proxy.close();
    }
  });

  it("begins only a few mails of a burst, so that a dying worker leaves few UNKNOWN", async () => {
    const held = [];
    const slow = createServer((client) => held.push(client.on("error", () => {})));
    await once(slow.listen(0, "127.0.0.1"), "listening");
    try {
      const smtp = `smtp://127.0.0.1:${slow.address().port}`;
      await begin({ ...ONLY_SENDS, smtp, tls: false, connections: 1, attempts: 1 });
      const ids = Array.from({ length: 12 }, () => String(++letters));
      await Promise.all(ids.map((id) => node.publish("Write", { id, to: at(`reader${id}`) })));
      await until(() => node.engine.background.outbox.turns.size === 12);
      const begun = "select id from waybill.deliveries where detail ->> 'lease' notnull";
      expect(await atLeast(8, begun)).to.have.length(8);
    } finally {
      slow.close();
      for (const client of held) client.destroy();
    }
    await atLeast(12, "select id from waybill.deliveries where state = 'FAILED'");
  });

  it("needs trusted TLS and the right password, and says so at once", async () => {
    node = await worker();
    for (const [settings, error] of [
      [{ smtp: `smtp://127.0.0.1:${servers.ports.plainSmtp}` }, "no trusted TLS"],
      [{ ca: undefined }, "certificate"],
      [{ passwordSecret: "wrong" }, "refused the user's password"],
    ]) {
      await bind({ ...ONLY_SENDS, ...settings });
      const delivery = await write({ to: at(servers.addUser()) });
      expect(delivery.error).to.include(error);
      expect(delivery.state).to.equal("ACCEPTED");
      expect((await alerts(1)).join()).to.include(error);
    }
    await bind({ ca: undefined });
    await until(async () =>
      /mailbox cannot be read[^|]*no trusted TLS/.test((await alerts(1)).join("|")),
    );
    const refusal = await refusalOf(bind({ smtp: "smtp://ann:secret@127.0.0.1" }));
    expect(refusal.message).to.include("smtp: expected smtp://HOST").and.not.include("secret@");
  });

  it("keeps to the egress rule both ways", async () => {
    const imap = `imap://localhost:${servers.ports.imap}`;
    await begin({ imap }, { egressAllow: [] });
    expect((await alerts(1))[0]).to.match(/mailbox cannot be read.*WAYBILL_EGRESS_ALLOW/);
    const { state, error } = await write({ to: at(desk) });
    expect([state, error.includes("WAYBILL_EGRESS_ALLOW")]).to.deep.equal(["FAILED", true]);
  });

  it("signs in by OAuth both ways, and renews a token that is refused", async () => {
    const tokens = ["stale", MAIL_TOKEN];
    const provider = await listen(() => ({ json: { access_token: tokens.shift() } }));
    const oauth = { tokenUrl: provider.url, clientId: "waybill", refreshTokenSecret: "refresh" };
    await begin({ ...oauth, passwordSecret: undefined });
    expect((await write({ to: at(desk) })).state).to.equal("SENT");
    const ann = servers.addUser();
    servers.place(desk, mailText("answer me", { From: at(ann) }));
    expect((await arrived(ann)).subject).to.equal("Re: BK1");
    expect(provider.requests).to.have.length(2);
  });

  it("is one post with its files, and the answer stays in its thread", async () => {
    await begin({ imap: `imap://127.0.0.1:${servers.ports.imap}` });
    const ann = servers.addUser();
    const headers = {
      From: `Ann <${at(ann).toUpperCase()}>`,
      Subject: "=?UTF-8?B?VuG6rW4gxJHGoW4=?=",
      "Message-ID": "<3@a>",
      References: "<1@a> <2@a>",
    };
    servers.place(
      desk,
      mailText("answer me", headers, [["SI.PDF", "application/octet-stream", "%PDF"]]),
    );
    const [post] = await heard(1);
    expect(post).to.deep.include({
      sender: at(ann),
      subject: "Vận đơn",
      thread: `MAIL:${at(ann)}/1@a`,
      names: ["SI.PDF"],
    });
    const file = await evidence().read(TENANT, post.files[0]);
    expect([file.mediaType, String(file)]).to.deep.equal(["application/pdf", "%PDF"]);
    const answer = await arrived(ann);
    expect(answer).to.include({
      subject: "Re: Vận đơn",
      inReplyTo: "<3@a>",
      references: "<1@a> <3@a>",
    });
  });

  it("is read once by two workers, from the binding on, even if the server numbers it anew", async () => {
    servers.place(desk, mailText("old"), new Date(Date.now() - 3_600_000));
    await Promise.all([begin(), worker()]);
    const reusedId = { "Message-ID": "<same@a>" };
    servers.place(desk, mailText("a", reusedId));
    servers.place(desk, mailText("a", { Received: "by another.test", ...reusedId }));
    servers.place(desk, mailText("b", reusedId));
    servers.place(desk, mailText("c"));
    await heard(3);
    await site.sql(`update waybill.polls
      set lease = null, cursor = cursor::jsonb || '{"validity": "1", "nextUid": 99}'`);
    servers.place(desk, mailText("d"));
    await heard(4);
    await until(async () => (await site.count("waybill.inbox")) === 0);
    expect((await heard(4)).map(({ text }) => text)).to.have.members(["a", "b", "c", "d"]);
    const names = ["new", "cur"].flatMap((it) => fs.readdirSync(join(servers.folderOf(desk), it)));
    expect(names.filter((name) => !name.endsWith("S"))).to.have.length(6);
  });

  it("raises an alert for what is too large, and goes on to the next mail", async () => {
    await begin({}, { limits: { mailBytes: 5000, evidenceBytes: 1000 } });
    const pdf = (name, size) => [name, "application/pdf", "x".repeat(size)];
    servers.place(desk, mailText("huge", {}, [pdf("a.pdf", 100_000)]));
    servers.place(desk, mailText("large", {}, [pdf("b.pdf", 2000), pdf("c.pdf", 10)]));
    const posts = await heard(2);
    expect(posts.map(({ text, names }) => [text, ...names])).to.have.deep.members([
      ["huge"],
      ["large", "c.pdf"],
    ]);
    expect((await alerts(2)).join())
      .to.include("WAYBILL_LIMIT_MAIL_BYTES")
      .and.include('"b.pdf"');
  });

  it("routes no bounce and none of its own mail, and tells of an address that bounces once", async () => {
    await begin();
    for (const to of ["gone", "gone", desk]) await write({ to: at(to), text: "answer me" });
    await atLeast(4, "select id from waybill.dispatches where kind = 'IGNORE'");
    await until(async () => (await site.count("waybill.inbox")) === 0);
    expect(await alerts(1)).to.deep.equal([
      'MAIL: A mail to "gone@mail.test" came back undelivered. Any more today are only recorded',
    ]);
    expect(await heard(0)).to.deep.equal([]);
  });

  it("raises an alert for a wrong password, and loses nothing until it is mended", async () => {
    await begin({ passwordSecret: "wrong" });
    servers.place(desk, mailText("waited"));
    expect((await alerts(1))[0]).to.include("refused the user's password");
    await bind();
    expect((await heard(1))[0].text).to.equal("waited");
  });

  it("is read once though its reader dies in the middle of the folder", async () => {
    const texts = Array.from({ length: 40 }, (_, n) => String(n));
    for (const text of texts) servers.place(desk, mailText(text, { References: "<1@a>" }));
    await begin();
    await heard(1);
    node.kill();
    await worker();
    expect((await heard(texts.length)).map(({ text }) => text)).to.have.members(texts);
  });
});
