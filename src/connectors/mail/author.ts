import type { Email } from "postal-mime";
import { isInText } from "./parse.js";

/** A `program` writes of its own accord, as a carrier's notices do. A `responder` only answers. */
export type Author = "person" | "program" | "responder" | "mail server";

/** By RFC 3834 and RFC 6522, and by the headers that were in use before them. */
export function authorOf(mail: Email, ownAddress: string | undefined): Author {
  const header = (name: string) => headerOf(mail, name) ?? "";
  const sender = mail.from?.address?.toLowerCase() ?? "";
  const isReport = header("content-type").startsWith("multipart/report");
  if (isReport && header("content-type").includes("disposition-notification")) return "responder";
  const hasNoReturn = header("return-path") === "<>";
  const isServer = sender.startsWith("mailer-daemon@") || header("x-failed-recipients") !== "";
  if (isReport || isServer || (hasNoReturn && !/^(?!postmaster@).+@/.test(sender))) {
    return "mail server";
  }
  const submitted = header("auto-submitted");
  const isAutomatic = hasNoReturn || (submitted !== "" && !/^no\b/.test(submitted));
  // A carrier's confirmation may quote the request, and a rule may forward any mail. Neither is
  // a note that someone is away.
  const hasNews = submitted.startsWith("auto-forwarded") || !mail.attachments.every(isInText);
  const answers =
    submitted.startsWith("auto-replied") ||
    header("precedence") === "auto_reply" ||
    header("x-autoreply") + header("x-autorespond") !== "" ||
    (isAutomatic &&
      ((mail.inReplyTo !== undefined && !hasNews) || sender === ownAddress?.toLowerCase()));
  if (answers) return "responder";
  return isAutomatic || /^(bulk|junk)$/.test(header("precedence")) ? "program" : "person";
}

/** The first of that name, in lower case. */
export function headerOf({ headers }: Email, name: string): string | undefined {
  const found = headers.find(({ key }) => key === name);
  return found?.value.trim().toLowerCase();
}
