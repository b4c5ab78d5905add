import type { Link, Outgoing, SendResult } from "../connector.js";
import { messageOf, NotSent } from "../not-sent.js";
import { neededToSend } from "../settings.js";
import { compose } from "./compose.js";
import type { Settings } from "./settings.js";
import { SmtpPool } from "./smtp-pool.js";

/** A worker reads each version of a binding once, so its settings stand for it. */
const POOLS = new WeakMap<Settings, SmtpPool>();

export async function send(command: Outgoing, link: Link<Settings>): Promise<SendResult> {
  const { settings } = link;
  neededToSend("smtp", settings.smtp?.host);
  const pool = POOLS.get(settings) ?? new SmtpPool(settings.connections);
  POOLS.set(settings, pool);
  // A mail is made only once it has a connection, which bounds the files in memory.
  return pool.use(link, async (session) => {
    const mail = await compose(command, link).catch((error: unknown) => {
      throw error instanceof NotSent ? error : new NotSent(messageOf(error), "later");
    });
    return session.send(mail, link);
  });
}
