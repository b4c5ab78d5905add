import type { FeedEvent } from "../../runtime/feed/feed.js";
import { jsonBytes } from "../../values/json-bytes.js";
import type { Value } from "../../values/value.js";
import { showEvents } from "../access/events.js";
import type { CaseChange } from "../case-changes.js";
import type { Context } from "../context.js";
import { FollowedCases } from "../finding/followed-cases.js";
import { loadCase } from "../lookups.js";

/** Each case of a type after a change that the caller may see; several changes may come as one. */
export function typeChanges(
  context: Context,
  caseType: string,
  where: Value,
): AsyncIterable<FeedEvent> {
  const followed =
    where === null ? undefined : new FollowedCases(context, { type: caseType, where });
  return context.feed.subscribe({
    tenant: context.access.tenant,
    filter: { caseType },
    scopeFacts: () => context.access.scopeFacts,
    parties: () => context.access.onlyParties,
    room: context.room,
    // Read here, the cases of a batch share a statement, which the feed repeats after an outage.
    async admit(events): Promise<(FeedEvent & CaseChange)[]> {
      await context.refresh();
      const shown = await showEvents(context, events);
      const lastOfCase = new Map(shown.map((it) => [it.caseId, it]));
      const told = await followed?.toTell(shown);
      const latest = shown.filter(
        (it) => lastOfCase.get(it.caseId) === it && (told?.has(it.caseId) ?? true),
      );
      const changes = latest.map(async (event) => {
        const id = event.caseId;
        const current = id === null ? null : await loadCase(context, id);
        const address = { type: caseType, key: event.caseKey ?? [] };
        if (!current && event.handover !== "LOST") return [];
        return [{ address, current, ...event, bytes: event.bytes + jsonBytes(current) }];
      });
      return (await Promise.all(changes)).flat();
    },
  });
}
