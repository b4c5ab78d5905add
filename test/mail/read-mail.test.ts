import { expect } from "chai";
import fc from "fast-check";
import { readMail } from "../../src/connectors/mail/read-mail.js";
import { parseThread } from "../../src/connectors/mail/threads.js";
import { mailText } from "../support/mail-desk.js";

const read = async (text, encoding = "utf8") =>
  (await readMail(Buffer.from(text, encoding), "desk@mail.test"))[0];

describe("a mail that is read", () => {
  it("gives the same text whatever its charset, line ends or markup", async () => {
    const typed = (type, more = {}) => ({ "Content-Type": type, ...more });
    const printable = { "Content-Transfer-Encoding": "quoted-printable" };
    for (const [mail, encoding] of [
      [mailText("Café & tea").replaceAll("\n", "\r\n")],
      [mailText("Café & tea", typed("text/plain; charset=windows-1252")), "latin1"],
      [mailText("Café & tea", typed("text/plain; charset=us-ascii"))],
      [mailText("Café & tea", typed('text/plain; charset="US-ASCII"')), "latin1"],
      [mailText("Caf=E9 & t=\nea", typed("text/plain; charset=iso-8859-1", printable))],
      [mailText("<style>p {}</style><p>Caf&eacute; &amp; <b>tea</b></p>", typed("text/html"))],
    ]) {
      expect((await read(mail, encoding)).text).to.equal("Café & tea");
    }
  });

  it("keeps the signs that windows-1252 has and Latin-1 has not", async () => {
    const headers = {
      "Content-Type": "text/plain; charset=iso-8859-1",
      Subject: "=?windows-1252?Q?=805?=",
    };
    const post = await read(mailText("2 x 40\x92 \x96 \x80900", headers), "latin1");
    expect(post).to.include({ subject: "€5", text: "2 x 40’ – €900" });
  });

  it("has the files of a mail that it forwards, all with names, and logos last", async () => {
    const inner = mailText("SI", {}, [["si.pdf", "application/pdf", "%PDF"]]);
    const parts = [
      "Content-Type: image/png\nContent-ID: <logo>\n\nPNG",
      `Content-Type: message/rfc822\n\n${inner}`,
    ];
    const body = `${parts.map((part) => `--outer\n${part}\n`).join("")}--outer--`;
    const type = { "Content-Type": "multipart/mixed; boundary=outer" };
    const { files } = await read(mailText(body, type));
    expect(files.map(({ name }) => name)).to.deep.equal(["si.pdf", "file-2.eml", "file-3.png"]);
    expect(String(files[0].bytes)).to.equal("%PDF");
  });

  it("begins a thread at a Message-ID that has no brackets", async () => {
    const { thread } = await read(mailText("hello", { "Message-ID": "1@a" }));
    expect(thread).to.equal("ann@mail.test/1@a");
  });

  it("is routed, and cannot be answered, if a program replies with a file or forwards it", async () => {
    const reply = (how) => ({ "Auto-Submitted": how, "In-Reply-To": "<1@a>" });
    const files = [["confirmation.pdf", "application/pdf", "%PDF"]];
    for (const mail of [
      mailText("confirmed", reply("auto-generated"), files),
      mailText("see below", reply("auto-forwarded")),
    ]) {
      expect(await read(mail)).to.include({ kind: "whole post", thread: "no-reply/1@a" });
    }
    for (const headers of [
      reply("auto-replied"),
      { ...reply("auto-generated"), From: "desk@mail.test" },
    ]) {
      expect(await read(mailText("away", headers, files))).to.include({ kind: "record" });
    }
  });

  it("keeps a very long text whole, as a file", async () => {
    const { text, files } = await read(mailText("x".repeat(150_000)));
    expect([text.length, files[0].bytes.length]).to.deep.equal([100_000, 150_000]);
  });

  it("is only recorded if it is an automatic answer", async () => {
    for (const headers of [
      { "Auto-Submitted": "Auto-Replied (vacation)" },
      { "Auto-Submitted": "auto-generated", "In-Reply-To": "<1@a>" },
      { "Return-Path": "<>", "In-Reply-To": "<1@a>" },
      { "X-Autoreply": "yes" },
      { Precedence: "auto_reply" },
      { From: "MAILER-DAEMON@mail.test" },
      { "Content-Type": "multipart/report; report-type=disposition-notification; boundary=b" },
    ]) {
      expect(await read(mailText("away", headers))).to.include({ kind: "record", alert: false });
    }
  });

  it("is routed if it is a program's notice, in a thread that cannot be answered", async () => {
    const threadOf = async (headers) =>
      (await read(mailText("ETD", { "Message-ID": "<1@a>", ...headers }))).thread;
    expect(await threadOf({ "Auto-Submitted": "auto-generated" })).to.equal("no-reply/1@a");
    expect(await threadOf({ Precedence: "bulk" })).to.equal("no-reply/1@a");
    expect(await threadOf({ "Auto-Submitted": "no" })).to.equal("ann@mail.test/1@a");
  });

  it("has a thread that leads to its sender alone, whatever its headers say", () => {
    const header = fc.oneof(
      fc.string(),
      fc.string().map((it) => `<${it}>`),
    );
    const property = fc.asyncProperty(header, header, async (id, references) => {
      const headers = { "Message-ID": id, References: references, "Reply-To": "bob@mail.test" };
      const { thread } = await read(mailText("hello", headers));
      expect(parseThread(thread).address).to.equal("ann@mail.test");
    });
    return fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
