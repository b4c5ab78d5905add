import type { FeedEvent } from "../../runtime/feed/feed.js";
import type { SeenCase } from "../../store/reads/cases.js";
import { admitEvents } from "../access/events.js";
import type { Context } from "../context.js";
import { loadCase } from "../lookups.js";

export type CaseChange = FeedEvent & { readonly current: SeenCase };

/** Each case of a type after a change that the caller may see; several changes may come as one. */
export function typeChanges(context: Context, caseType: string): AsyncIterable<FeedEvent> {
  return context.feed.subscribe({
    tenant: context.access.tenant,
    filter: { caseType },
    scopeFacts: () => context.access.scopeFacts,
    // Read here, the cases of a batch share a statement, which the feed repeats after an outage.
    async admit(events): Promise<CaseChange[]> {
      await context.refresh();
      const latest = new Map(admitEvents(context.access, events).map((it) => [it.caseId, it]));
      const changes = [...latest].map(async ([id, event]) => {
        const current = id === null ? null : await loadCase(context, id);
        return current ? [{ current, ...event }] : [];
      });
      return (await Promise.all(changes)).flat();
    },
  });
}
