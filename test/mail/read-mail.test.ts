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
      [mailText("Caf=E9 & t=\nea", typed("text/plain; charset=iso-8859-1", printable))],
      [mailText("<style>p {}</style><p>Caf&eacute; &amp; <b>tea</b></p>", typed("text/html"))],
    ]) {
      expect((await read(mail, encoding)).text).to.equal("Café & tea");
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
