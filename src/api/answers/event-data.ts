import { withoutGiven } from "../../kernel/commands/given.js";
import type { FactEdit } from "../../kernel/events.js";
import type { EventPage, FeedEvent } from "../../runtime/feed/feed.js";
import type { EditedFact } from "../../store/reads/edited-facts.js";
import type { Fields } from "../../values/value.js";
import { batched } from "../batched.js";
import type { Context } from "../context.js";

const loadEditedFact = batched((facts: readonly EditedFact[], { store }, access) =>
  store.readEditedFacts(access.tenant, facts),
);

/** An event may store only the edits of a large fact. A caller is given its value. */
export function dataOf(context: Context, event: FeedEvent): Fields | Promise<Fields> {
  return editedIn(event).length > 0
    ? withEditedFacts(context, event)
    : withoutGiven(event.data as Fields);
}

async function withEditedFacts(context: Context, event: FeedEvent): Promise<Fields> {
  const { budget } = context;
  const { caseId, commitId, offset } = event;
  while (budget && !budget.tryKeep(sizeOfEditedFacts(event))) await budget.awaitTurn();
  const facts = await Promise.all(
    editedIn(event).map(async ({ fact }) => {
      return [fact, await loadEditedFact(context, { caseId: caseId!, fact, commitId, offset })];
    }),
  );
  const { edited: _, ...data } = withoutGiven(event.data as Fields);
  return { ...data, facts: { ...(data["facts"] as Fields), ...Object.fromEntries(facts) } };
}

/** Ends a page with the event whose edited facts pass so many bytes. */
export function withRoomForEditedFacts(page: EventPage, bytes: number): EventPage {
  const last = page.events.findIndex((event) => (bytes -= sizeOfEditedFacts(event)) < 0);
  if (last === -1 || last === page.events.length - 1) return page;
  return { ...page, events: page.events.slice(0, last + 1), hasNextPage: true, isCut: true };
}

function editedIn({ kind, data }: FeedEvent): readonly FactEdit[] {
  return (kind === "FACTS_CHANGED" && data.edited) || [];
}

function sizeOfEditedFacts(event: FeedEvent): number {
  return editedIn(event).reduce((sum, { size }) => sum + size, 0);
}
