import { createHash } from "node:crypto";
import type { Email } from "postal-mime";
import { quote } from "../../values/text.js";
import { messageOf } from "../not-sent.js";
import type { Polled, PolledRecord } from "../poller.js";
import { isAddress } from "./addresses.js";
import { authorOf, headerOf } from "./author.js";
import { bytesOf, filesOf, parseMail, subjectOf, textOf } from "./parse.js";
import { messageIdsIn, NO_REPLY, threadText } from "./threads.js";

const TEXT_CHARACTERS = 100_000;
const SUBJECT_CHARACTERS = 1000;
const RECORD_CHARACTERS = 10_000;

/** A post, or the record of a mail that is not to be routed. With `loss`, the bytes are only its start. */
export async function readMail(
  bytes: Buffer,
  ownAddress: string | undefined,
  loss?: string,
): Promise<Polled["items"]> {
  const record = (why: string, alert: boolean): PolledRecord => {
    const content = bytes.toString("utf8", 0, RECORD_CHARACTERS);
    return { kind: "record", id: digest([bytes]), content, why, alert };
  };
  try {
    const mail = await parseMail(bytes);
    const sender = mail.from?.address?.toLowerCase() ?? "";
    const subject = subjectOf(mail).slice(0, SUBJECT_CHARACTERS);
    const author = authorOf(mail, ownAddress);
    if (author === "responder") return [record("It is an automatic reply", false)];
    if (author === "mail server") {
      return [record("It is a mail server's report", false), ...bounceAlerts(mail)];
    }
    if (!isAddress(sender)) return [record(`The mail ${quote(subject)} has no sender`, true)];

    const whole = await textOf(mail);
    const files = loss ? [] : await filesOf(mail);
    if (whole.length > TEXT_CHARACTERS) {
      const mediaType = "text/plain;charset=utf-8";
      files.push({ name: "text.txt", mediaType, bytes: Buffer.from(whole) });
    }
    // Some programs use one Message-ID for all their mails, and two copies of one mail differ in
    // the servers that they passed.
    const [messageId] = messageIdsIn(mail.messageId?.replace(/^[^<>]+$/, "<$&>"));
    const content = [sender, subject, mail.date ?? "", whole, ...files.map((it) => it.bytes)];
    const id = messageId ? `<${messageId}> ${digest(content)}` : digest([bytes]);
    const [rootId = messageId ?? id] = messageIdsIn(`${mail.references} ${mail.inReplyTo}`);
    const thread = threadText({ address: author === "program" ? NO_REPLY : sender, rootId });
    const text = whole.slice(0, TEXT_CHARACTERS);
    const lostFiles = loss ? [loss] : [];
    return [{ kind: "whole post", id, sender, thread, subject, text, files, lostFiles }];
  } catch (error) {
    return [record(`A mail could not be read: ${messageOf(error)}`, true)];
  }
}

/** An alert may itself be mailed and come back, so an address gets one a day: its id says so. */
function bounceAlerts(mail: Email): PolledRecord[] {
  const report = mail.attachments.find(({ mimeType }) => mimeType.endsWith("delivery-status"));
  const status = report ? bytesOf(report).toString() : "";
  const failed = status
    .split(/\r?\n\r?\n/)
    .filter((group) => /^Action:\s*failed/im.test(group))
    .map((group) => /^Final-Recipient:.*?;\s*(\S+)/im.exec(group)?.[1]);
  const whom = report ? failed : [headerOf(mail, "x-failed-recipients")];
  const day = new Date().toISOString().slice(0, 10);
  return whom.slice(0, 100).map((address) => ({
    kind: "record",
    id: day,
    content: (mail.text ?? "").slice(0, RECORD_CHARACTERS),
    why: `A mail ${address ? `to ${quote(address)} ` : ""}came back undelivered. Any more today are only recorded`,
    alert: true,
  }));
}

function digest(parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}
