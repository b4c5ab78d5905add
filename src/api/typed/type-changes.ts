import type { FeedEvent } from "../../runtime/feed/feed.js";
import { showEvents } from "../access/events.js";
import type { CaseChange } from "../case-changes.js";
import type { Context } from "../context.js";
import { loadCase } from "../lookups.js";

/** Each case of a type after a change that the caller may see; several changes may come as one. */
export function typeChanges(context: Context, caseType: string): AsyncIterable<FeedEvent> {
  return context.feed.subscribe({
    tenant: context.access.tenant,
    filter: { caseType },
    scopeFacts: () => context.access.scopeFacts,
    // Read here, the cases of a batch share a statement, which the feed repeats after an outage.
    async admit(events): Promise<(FeedEvent & CaseChange)[]> {
      await context.refresh();
      const shown = await showEvents(context, events);
      const latest = new Map(shown.map((it) => [it.caseId, it]));
      const changes = [...latest].map(async ([id, event]) => {
        const current = id === null ? null : await loadCase(context, id);
        const address = { type: caseType, key: event.caseKey ?? [] };
        return current || event.handover === "LOST" ? [{ address, current, ...event }] : [];
      });
      return (await Promise.all(changes)).flat();
    },
  });
}
