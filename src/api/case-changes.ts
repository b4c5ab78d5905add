import type { FeedEvent } from "../runtime/feed/feed.js";
import { retryWhileUnavailable } from "../runtime/retry.js";
import type { SeenCase } from "../store/reads/cases.js";
import { admitEvents } from "./access/events.js";
import { requireStorable } from "./arguments.js";
import type { Context } from "./context.js";
import { addressOf, loadCaseAt } from "./lookups.js";

/**
 * A case as it is now, and again after each change that the caller may see; several changes may
 * come as one. Until it exists for the caller there is only silence, which tells them nothing.
 */
export function caseChanges(
  context: Context,
  type: string,
  key: readonly string[],
): AsyncIterableIterator<SeenCase> {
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
      const { access } = context;
      const isLost = ({ scope }: FeedEvent) => access.rolesOn(type, scope).length === 0;
      if (!access.readsAll && events.some(isLost)) shownVersion = 0;
      // What makes a case the caller's, or theirs again, may be a fact that they do not read.
      const telling = shownVersion === 0 ? events : admitEvents(access, events);
      return telling.filter(({ version }) => (version ?? 0) > shownVersion).slice(-1);
    },
  });

  async function* versions(): AsyncGenerator<SeenCase, void> {
    try {
      do {
        const current = await retryWhileUnavailable(
          () => loadCaseAt(context, address),
          ending.signal,
        );
        shownVersion = current?.version ?? 0;
        if (current) yield current;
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
