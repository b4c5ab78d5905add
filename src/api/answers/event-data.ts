import { withoutGiven } from "../../kernel/commands/given.js";
import type { FactEdit } from "../../kernel/events.js";
import type { EventPage, FeedEvent } from "../../runtime/feed/feed.js";
import type { EditedList } from "../../store/reads/edited-lists.js";
import type { Fields } from "../../values/value.js";
import { batched } from "../batched.js";
import type { Context } from "../context.js";

const loadEditedList = batched((lists: readonly EditedList[], { store }, access) =>
  store.readEditedLists(access.tenant, lists),
);

/** An event may store only the edits of a long list. A caller is given the list. */
export function dataOf(context: Context, event: FeedEvent): Fields | Promise<Fields> {
  return editedIn(event).length > 0
    ? withLists(context, event)
    : withoutGiven(event.data as Fields);
}

async function withLists(context: Context, event: FeedEvent): Promise<Fields> {
  const { budget } = context;
  const { caseId, commitId, offset } = event;
  while (budget && !budget.tryKeep(sizeOfLists(event))) await budget.awaitTurn();
  const lists = await Promise.all(
    editedIn(event).map(async ({ fact }) => {
      return [fact, await loadEditedList(context, { caseId: caseId!, fact, commitId, offset })];
    }),
  );
  const { edited: _, ...data } = withoutGiven(event.data as Fields);
  return { ...data, facts: { ...(data["facts"] as Fields), ...Object.fromEntries(lists) } };
}

/** Ends a page with the event whose lists pass so many bytes. */
export function withRoomForLists(page: EventPage, bytes: number): EventPage {
  const last = page.events.findIndex((event) => (bytes -= sizeOfLists(event)) < 0);
  if (last === -1 || last === page.events.length - 1) return page;
  return { ...page, events: page.events.slice(0, last + 1), hasNextPage: true, isCut: true };
}

function editedIn({ kind, data }: FeedEvent): readonly FactEdit[] {
  return (kind === "FACTS_CHANGED" && data.edited) || [];
}

function sizeOfLists(event: FeedEvent): number {
  return editedIn(event).reduce((sum, { size }) => sum + size, 0);
}
