import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { Readable } from "node:stream";
import SMTPConnection, { type SMTPError } from "nodemailer/lib/smtp-connection";
import XOAuth2 from "nodemailer/lib/xoauth2";
import { refused, sent, throttled, unknown } from "../answers.js";
import type { Link, SendResult } from "../connector.js";
import { messageOf, NotSent } from "../not-sent.js";
import type { Mail } from "./compose.js";
import type { Settings } from "./settings.js";
import { type Credentials, SignInRefused } from "./sign-in.js";
import { untrustedTls } from "./untrusted.js";

const CONNECT_MS = 10_000;
/** Servers limit the mails of one connection, and Gmail's limit is this. */
const MOST_MAILS = 100;
const SIGN_IN_NEEDED = 530;

/** One connection to an SMTP server, for one mail at a time. */
export class SmtpSession {
  private mailsLeft = MOST_MAILS;

  private constructor(
    private readonly socket: Socket,
    private readonly connection: SMTPConnection,
  ) {}

  /** Throws `NotSent`. */
  static async open(link: Link<Settings>, credentials?: Credentials): Promise<SmtpSession> {
    const { smtp, tls, ca } = link.settings;
    const { host, port, secure } = smtp!;
    const lookup = link.lookup(host, port);
    const socket = connect({ host, port, lookup, autoSelectFamily: true, noDelay: true });
    const security = { secure, requireTLS: tls, ignoreTLS: !tls, tls: { ca } };
    const connection = new SMTPConnection({ host, port, connection: socket, ...security });
    try {
      await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_MS) });
      await new Promise<void>((resolve, reject) => {
        const settle = (error?: Error | null) => (error ? reject(error) : resolve());
        connection.on("error", reject).connect((error) => {
          if (error || !credentials) return settle(error);
          const isToken = "accessToken" in credentials;
          const token = isToken && { method: "XOAUTH2", oauth2: new XOAuth2(credentials) };
          connection.login({ ...credentials, ...token }, settle);
        });
      });
      return new SmtpSession(socket, connection);
    } catch (error) {
      connection.close();
      socket.destroy();
      throw notOpened(host, error as SMTPError);
    }
  }

  get isUsable(): boolean {
    return this.mailsLeft > 0 && !this.connection.destroyed;
  }

  /** A server takes a mail only at its end, so until that is written nothing has been sent. */
  async send({ messageId, from, to, bytes }: Mail, link: Link<Settings>): Promise<SendResult> {
    let hasEnded = false;
    let cutOff = () => {};
    const mailsLeft = this.mailsLeft - 1;
    this.mailsLeft = 0;
    try {
      await new Promise<void>((resolve, reject) => {
        cutOff = () => reject(new Error("time ran out"));
        link.signal.addEventListener("abort", cutOff);
        link.onExpiry(() => hasEnded || cutOff());
        const content = new Readable({
          read: () => {
            const refusal = this.refusedRecipient();
            if (refusal) return reject(refusal);
            content.push(bytes);
            content.push(null);
          },
        }).once("end", () => (hasEnded = true));
        const envelope = { from, to, size: bytes.length };
        this.connection.send(envelope, content, (error) => (error ? reject(error) : resolve()));
      });
      this.mailsLeft = mailsLeft;
      return sent(messageId);
    } catch (error) {
      this.connection.close();
      this.socket.destroy();
      return failure(error as SMTPError, hasEnded);
    } finally {
      link.signal.removeEventListener("abort", cutOff);
    }
  }

  close(): void {
    if (!this.connection.destroyed) this.connection.quit();
    this.socket.unref();
  }

  /**
   * Nodemailer goes on if any recipient is accepted, and names the others only afterwards. But a
   * delivery has one state, so a mail goes to all or to none.
   */
  private refusedRecipient(): SMTPError | undefined {
    const state = this.connection as unknown as Record<
      "_envelope",
      { rejectedErrors: SMTPError[] }
    >;
    const { rejectedErrors } = state["_envelope"];
    return rejectedErrors.find((it) => it.responseCode! >= 500) ?? rejectedErrors[0];
  }
}

function notOpened(host: string, error: SMTPError): NotSent {
  if (error instanceof NotSent) return error;
  const { code, responseCode = 0 } = error;
  const isPassing = responseCode >= 400 && responseCode < 500;
  if (code === "EAUTH" && !isPassing) return new SignInRefused(host, messageOf(error));
  return (
    untrustedTls(host, error, code === "ETLS" && !isPassing) ??
    new NotSent(`${host} could not be reached (${messageOf(error)})`, "later")
  );
}

function failure(error: SMTPError, hasEnded: boolean): SendResult {
  const { responseCode = 0, recipient, rejected, code } = error;
  const whom = recipient ?? rejected?.join(", ");
  const why = whom ? `${whom} was refused: ${error.response}` : messageOf(error);
  if (responseCode === SIGN_IN_NEEDED) throw new NotSent(why, "once mended");
  if (responseCode >= 500) return refused(why);
  if (responseCode >= 400) return throttled(why);
  if (hasEnded) return unknown(`the server did not answer the end of the mail: ${why}`);
  return code === "EMESSAGE" || code === "EENVELOPE" ? refused(why) : throttled(why);
}
