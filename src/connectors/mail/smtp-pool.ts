import type { Link } from "../connector.js";
import { NotSent } from "../not-sent.js";
import type { Settings } from "./settings.js";
import { signIn } from "./sign-in.js";
import { SmtpSession } from "./smtp-session.js";

const IDLE_MS = 1000;

/**
 * One binding's connections. Nodemailer's own pool cannot tell whether the end of a mail has left,
 * and sends it again when a connection closes.
 */
export class SmtpPool {
  private readonly idle = new Map<SmtpSession, NodeJS.Timeout>();
  private readonly waiting = new Set<() => void>();

  constructor(private free: number) {}

  /** If the link's time runs out before there is a session, it throws `NotSent` at once. */
  async use<Result>(link: Link<Settings>, work: (session: SmtpSession) => Promise<Result>) {
    const acquiring = this.acquire(link);
    let isWaiting = true;
    const session = await new Promise<SmtpSession>((resolve, reject) => {
      // Every link expires in the end, and an error is costly to make.
      link.onExpiry(() => {
        if (isWaiting) reject(new NotSent("no connection was ready in time", "later"));
      });
      acquiring.then(resolve, reject);
    }).catch((error: unknown) => {
      acquiring.then((late) => this.release(late)).catch(() => {});
      throw error;
    });
    isWaiting = false;
    return work(session).finally(() => this.release(session));
  }

  private async acquire(link: Link<Settings>): Promise<SmtpSession> {
    if (this.free > 0) this.free--;
    else {
      await new Promise<void>((resolve) => {
        this.waiting.add(resolve);
        link.onExpiry(() => this.waiting.delete(resolve));
      });
    }
    for (const [session, timer] of this.idle) {
      this.idle.delete(session);
      clearTimeout(timer);
      if (session.isUsable) return session;
    }
    return signIn(link, (credentials) => SmtpSession.open(link, credentials)).catch((error) => {
      this.passOn();
      throw error;
    });
  }

  private release(session: SmtpSession): void {
    const close = () => {
      this.idle.delete(session);
      session.close();
    };
    if (session.isUsable) this.idle.set(session, setTimeout(close, IDLE_MS));
    else close();
    this.passOn();
  }

  private passOn(): void {
    const [next] = this.waiting;
    if (next) {
      this.waiting.delete(next);
      next();
    } else {
      this.free++;
    }
  }
}
