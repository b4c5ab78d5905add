import { detectExtension } from "nodemailer/lib/mime-funcs";
import PostalMime, { type Email } from "postal-mime";
import { fileType } from "../file-type.js";
import type { PolledFile } from "../poller.js";

/** A file that is deeper than this in attached mails is only in the mail that holds it. */
const MOST_DEPTH = 2;
const HEAD_BYTES = 64 * 1024;

/** Node 20 reads windows-1252 as Latin-1 unless it streams, and so loses `€` and `’`. */
const WINDOWS_1252 = new TextDecoder("windows-1252").decode(
  Uint8Array.from({ length: 0xa0 }, (_, byte) => byte),
  { stream: true },
);

/** Scripts often call UTF-8 ASCII. With no charset named, the parser tells the two apart itself. */
export function parseMail(bytes: Buffer): Promise<Email> {
  const [head = ""] = bytes.toString("latin1", 0, HEAD_BYTES).split(/\n\r?\n/, 1);
  const unnamed = head.replace(/;\s*charset="?(us-ascii|ansi_x3\.4-1968)"?/i, "");
  const parts = [Buffer.from(unnamed, "latin1"), bytes.subarray(head.length)];
  const mail = unnamed === head ? bytes : Buffer.concat(parts);
  return PostalMime.parse(mail, { forceRfc822Attachments: true });
}

export function subjectOf(mail: Email): string {
  return mended(mail.subject);
}

export async function textOf({ text, html }: Email): Promise<string> {
  return mended(text?.trim() || (await textOfHtml(html))).replaceAll("\r\n", "\n");
}

/** What is attached comes before the pictures in the text, which are often only logos. */
export async function filesOf(mail: Email): Promise<PolledFile[]> {
  const parts = await partsOf(mail, MOST_DEPTH);
  return [...parts.filter((it) => !isInText(it)), ...parts.filter(isInText)].map((part, index) => {
    const mediaType = fileType(part.filename ?? "", part.mimeType);
    const name = mended(part.filename) || `file-${index + 1}.${detectExtension(mediaType)}`;
    return { name, mediaType, bytes: bytesOf(part) };
  });
}

type Part = Email["attachments"][number];

export function bytesOf({ content }: Part): Buffer {
  return Buffer.from(content as ArrayBuffer);
}

export function isInText({ mimeType, disposition, contentId }: Part): boolean {
  const isPlaced = disposition === "inline" || (!disposition && contentId !== undefined);
  return isPlaced && mimeType.startsWith("image/");
}

/** A mail that is forwarded as an attachment follows its own files. */
async function partsOf({ attachments }: Email, depth: number): Promise<Part[]> {
  const parts: Part[][] = [];
  for (const part of attachments) {
    const isMail = depth > 0 && fileType(part.filename ?? "", part.mimeType) === "message/rfc822";
    // One that cannot be read is still a file.
    const inner = isMail && (await parseMail(bytesOf(part)).catch(() => undefined));
    parts.push(inner ? await partsOf(inner, depth - 1) : [], [part]);
  }
  return parts.flat();
}

function mended(text: string | null | undefined): string {
  return (text ?? "").replace(/[\x80-\x9f]/g, (control) => WINDOWS_1252[control.charCodeAt(0)]!);
}

/** The parser makes text of HTML only for a mail that also has a plain part. */
async function textOfHtml(html: string | undefined): Promise<string> {
  if (!html) return "";
  const { text = "" } = await PostalMime.parse(
    [
      "Content-Type: multipart/mixed; boundary=part\n",
      "--part\nContent-Type: text/plain\n\n ",
      "--part\nContent-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: base64\n",
      Buffer.from(html).toString("base64"),
      "--part--",
    ].join("\n"),
  );
  return text.trim();
}
