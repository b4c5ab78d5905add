import MailComposer from "nodemailer/lib/mail-composer";
import { detectExtension } from "nodemailer/lib/mime-funcs";
import { quote } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import type { Link, Outgoing } from "../connector.js";
import { NotSent } from "../not-sent.js";
import { asText, chatText, field, recipient } from "../payload.js";
import { type Address, parseAddresses } from "./addresses.js";
import type { Settings } from "./settings.js";
import { messageIdsIn, NO_REPLY, parseThread } from "./threads.js";

/** Few servers take more. */
const ATTACHMENT_BYTES = 50 * 1024 * 1024;
const SUBJECT_CHARACTERS = 78;
const HEADER_PARAMETERS = new Set(["subject", "cc", "bcc"]);

export interface Mail {
  readonly messageId: string;
  readonly from: string;
  readonly to: string[];
  readonly bytes: Buffer;
}

export async function compose(command: Outgoing, link: Link<Settings>): Promise<Mail> {
  const from = link.settings.from!;
  const thread = parseThread(recipient(command));
  if (thread?.address === NO_REPLY) {
    throw new NotSent("a program wrote that mail, and an answer could start a loop", "never");
  }
  const to = addressesIn("to", thread?.address ?? recipient(command));
  const cc = addressesIn("cc", field(command, "cc"));
  const bcc = addressesIn("bcc", field(command, "bcc"));
  if (to.length === 0) throw new NotSent("`to` has no address", "never");

  const answered = thread && (await link.lastPost(command.channel, recipient(command)));
  const parents = thread && new Set([thread.rootId, ...messageIdsIn(answered?.id)]);
  const references = parents && [...parents].map((id) => `<${id}>`);
  const text = textOf(command);
  const messageId = `<${command.id}@${from.address.split("@")[1]}>`;
  const mail = new MailComposer({
    from,
    to,
    cc,
    messageId,
    references,
    inReplyTo: references?.at(-1),
    subject: subjectOf(command, answered?.subject, text).replace(/[\s\p{Cc}]+/gu, " "),
    text: text.replace(/\r\n?/g, "\n") || "\n",
    attachments: await attachmentsOf(command, link),
    headers: {
      "Auto-Submitted": thread ? "auto-replied" : "auto-generated",
      "X-Auto-Response-Suppress": "OOF, AutoReply",
    },
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  const everyone = new Set([...to, ...cc, ...bcc].map(({ address }) => address));
  return { messageId, from: from.address, to: [...everyone], bytes: await mail.compile().build() };
}

function addressesIn(parameter: string, value: Value): Address[] {
  return [value].flat().flatMap((each: Value) => {
    const found = parseAddresses(asText(each));
    if (found) return found;
    const why = `\`${parameter}\` is not a list of addresses with commas: ${quote(asText(each))}`;
    throw new NotSent(why, "never");
  });
}

function subjectOf(command: Outgoing, answered: string | undefined, text: string): string {
  const given = asText(field(command, "subject")).trim();
  if (given) return given;
  if (answered) return /^re:/i.test(answered) ? answered : `Re: ${answered}`;
  const [firstLine = ""] = text.trim().split("\n", 1);
  return Array.from(firstLine.slice(0, 1000)).slice(0, SUBJECT_CHARACTERS).join("");
}

/** As for a chat, less what goes in the header or is attached. */
function textOf(command: Outgoing): string {
  const isAttached = (value: Value) => command.evidence?.includes(value as string) ?? false;
  const shown = Object.entries(command.payload).filter(
    ([name, value]) =>
      !HEADER_PARAMETERS.has(name) &&
      asText(value).trim() !== "" &&
      ![value].flat().every(isAttached),
  );
  return shown.length > 0 ? chatText({ ...command, payload: Object.fromEntries(shown) }) : "";
}

/** Only what is typed as `Evidence` is attached, never a text that looks like its id. */
async function attachmentsOf({ payload, evidence = [] }: Outgoing, link: Link<Settings>) {
  const left = new Set(evidence);
  const attachments = [];
  let bytes = 0;
  for (const [parameter, value] of Object.entries(payload)) {
    const json = left.size > 0 ? JSON.stringify(value) : "";
    const ids = [...left].filter((id) => json.includes(`"${id}"`));
    for (const [index, id] of ids.entries()) {
      left.delete(id);
      const content = await link.evidence(id);
      if (!content) throw new NotSent(`the file in \`${parameter}\` is not stored`, "never");
      if ((bytes += content.length) > ATTACHMENT_BYTES) {
        throw new NotSent(`its files have more than ${ATTACHMENT_BYTES} bytes in all`, "never");
      }
      const name = ids.length > 1 ? `${parameter}-${index + 1}` : parameter;
      const filename = `${name}.${detectExtension(content.mediaType)}`;
      attachments.push({ filename, content, contentType: content.mediaType });
    }
  }
  return attachments;
}
