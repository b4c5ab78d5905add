import type { Role } from "../ir/definition.js";
import type { Attempt } from "../kernel/outcome.js";
import type { Fields } from "../values/value.js";
import type { CaseMessage, Config } from "./config.js";
import { GivenEvidence } from "./given-evidence.js";
import type { Host, AttemptLocation } from "./host.js";

/**
 * What an attempt's handler, tools and model share. Most attempts use little of it and there are
 * thousands a second, so each part is made when it is first asked for.
 */
export class AttemptRun {
  messages: readonly CaseMessage[] = [];
  /** The evidence that the executor has cited. */
  cited: Set<string> | undefined;
  /** What the execution records of its model, kept current in case it ends early. */
  model: Fields | undefined;
  /** Set once the attempt has been reported, after which nothing that it does counts. */
  ended = false;
  private controller: AbortController | undefined;
  private stopped: Error | undefined;
  private given: GivenEvidence | undefined;

  constructor(
    readonly config: Config,
    readonly host: Host,
    readonly location: AttemptLocation,
    readonly attempt: Attempt,
  ) {}

  get role(): Role {
    return this.location.linked.get("role", this.attempt.task.role);
  }

  get evidence(): GivenEvidence {
    return (this.given ??= new GivenEvidence(this.location, this.attempt, this.messages));
  }

  get signal(): AbortSignal {
    if (!this.controller) {
      this.controller = new AbortController();
      if (this.stopped) this.controller.abort(this.stopped);
    }
    return this.controller.signal;
  }

  abort(reason: Error): void {
    this.stopped = reason;
    this.controller?.abort(reason);
  }

  /** For a role with a `context` clause. */
  async loadMessages(): Promise<void> {
    this.messages = await this.host.messages(this.location, this.role.contextMessages);
  }
}
