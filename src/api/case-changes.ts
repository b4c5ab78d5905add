import type { CaseAddress } from "../kernel/rows.js";
import type { FeedEvent } from "../runtime/feed/feed.js";
import { retryWhileUnavailable } from "../runtime/retry.js";
import type { SeenCase } from "../store/reads/cases.js";
import { Refusal } from "../values/refusal.js";
import { showEvents } from "./access/events.js";
import { requireStorable } from "./arguments.js";
import type { Context } from "./context.js";
import { addressOf, loadCaseAt, withAskedFacts } from "./lookups.js";
import { Case } from "./types/case.js";

export interface CaseChange {
  readonly address: CaseAddress;
  /** Null if the case has stopped being the caller's. */
  readonly current: SeenCase | null;
}

/** The answer to one item of a stream. An error in it does not end the stream. */
export async function changedCase(context: Context, change: CaseChange): Promise<Case> {
  const { type, key } = change.address;
  const current = change.current && (await withAskedFacts(context, change.current));
  if (current) return new Case(current);
  throw new Refusal("NOT_FOUND", `the ${type} case ${JSON.stringify(key)} is no longer yours`);
}

/**
 * A case as it is now, and again after each change that the caller may see; several changes may
 * come as one. Until it exists for the caller there is only silence, which tells them nothing.
 * When it stops being theirs they are told so once, and then silence again.
 */
export function caseChanges(
  context: Context,
  type: string,
  key: readonly string[],
): AsyncIterableIterator<CaseChange> {
  requireStorable({ type, key });
  const address = addressOf(context.access, type, key);
  const ending = new AbortController();
  let shownVersion = 0;

  // Subscribed before the first read, so that no change falls between the two.
  const changes = context.feed.subscribe({
    tenant: context.access.tenant,
    filter: { caseType: address.type, caseKey: address.key },
    scopeFacts: () => context.access.scopeFacts,
    async admit(events): Promise<FeedEvent[]> {
      await context.refresh();
      // A deploy can give a case or take it away, with no event of the case to tell of that.
      const isHeld = ({ scope }: FeedEvent) =>
        context.access.readsAll || context.access.rolesOn(type, scope).length > 0;
      const hasMoved = events.some((event) => isHeld(event) !== shownVersion > 0);
      const telling = hasMoved ? events : await showEvents(context, events);
      return telling.filter(({ version }) => (version ?? 0) > shownVersion).slice(-1);
    },
  });

  async function* versions(): AsyncGenerator<CaseChange, void> {
    try {
      do {
        const current = await retryWhileUnavailable(
          () => loadCaseAt(context, address),
          ending.signal,
        );
        const wasShown = shownVersion > 0;
        shownVersion = current?.version ?? 0;
        if (current || wasShown) yield { address, current };
      } while (!(await changes.next()).done);
    } catch (error) {
      if (!ending.signal.aborted) throw error;
    }
  }

  const stream = versions();
  return {
    next: () => stream.next(),
    // A generator alone would not end before its pending `next` did.
    async return() {
      ending.abort();
      await changes.return?.();
      return stream.return();
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
