import type { Links } from "../../connectors/links.js";
import type { Webhook } from "../engine.js";
import { Routine } from "../routine.js";
import { downloads } from "./downloads.js";
import { Intake } from "./intake.js";
import { polls } from "./polls.js";
import type { InboxServices } from "./services.js";

const RENEWAL_MS = { first: 60_000, every: 3_600_000 };

export interface InboxOptions extends Omit<InboxServices, "links"> {
  /** Whether this process fetches photos, reads mailboxes and renews tokens. */
  readonly worker: boolean;
  readonly egressAllow?: readonly string[] | undefined;
  /** How long a download stays with a worker that has fallen silent. */
  readonly silenceMs: number;
}

/**
 * A webhook is stored, then acknowledged, then handed to its case. A post takes its place in its
 * thread and its album at once, and its photos follow, so how long they take changes neither.
 */
export class Inbox {
  private readonly services: InboxServices;
  private readonly intake: Intake;
  private readonly downloads: ReturnType<typeof downloads> | undefined;
  private readonly polls: ReturnType<typeof polls> | undefined;
  private readonly renewals: Routine | undefined;
  private links: Promise<Links> | undefined;

  constructor({ worker, egressAllow = [], silenceMs, ...services }: InboxOptions) {
    const loadLinks = async () => {
      const { Links } = await import("../../connectors/links.js");
      return new Links(services.database.pool, egressAllow);
    };
    this.services = { ...services, links: () => (this.links ??= loadLinks()) };
    this.downloads = worker ? downloads(this.services, silenceMs) : undefined;
    this.intake = new Intake(this.services, () => this.downloads?.wake());
    this.polls = worker ? polls(this.services, silenceMs, () => this.intake.wake()) : undefined;
    const renew = async () =>
      (await import("./renew-tokens.js")).renewTokens(this.services, () => this.intake.wake());
    this.renewals = worker
      ? new Routine(
          services.loops.add("the renewal of tokens", RENEWAL_MS.first),
          RENEWAL_MS.every,
          renew,
        )
      : undefined;
  }

  start(): void {
    this.renewals?.within(RENEWAL_MS.first);
    this.intake.wake();
    this.downloads?.wake();
    this.polls?.wake();
  }

  async receive(tenant: string, channel: string, webhook: Webhook): Promise<string> {
    const { receive } = await import("./receive.js");
    const answer = await receive(this.services, tenant, channel, webhook);
    this.intake.wake();
    return answer;
  }

  async stop(): Promise<void> {
    await Promise.all([
      this.intake.stop(),
      this.downloads?.stop(),
      this.polls?.stop(),
      this.renewals?.stop(),
    ]);
    await (await this.links)?.close();
  }
}
