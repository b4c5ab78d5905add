import type { Id } from "../../kernel/rows.js";
import type { FeedEvent } from "../../runtime/feed/feed.js";
import { factsTested } from "../../store/finding/condition.js";
import { isFields } from "../../values/fields.js";
import type { Context } from "../context.js";
import { caseFilter } from "./case-filter.js";

const MOST_REMEMBERED = 1000;

/** The cases that match a subscription's `where`, so that it can tell of one that stops matching. */
export class FollowedCases {
  /** Undefined if they are too many to remember, or too slow to find. */
  private matching: Promise<Set<Id> | undefined>;

  /** Throws if the filter is bad. */
  constructor(
    private readonly context: Context,
    private readonly args: { readonly type: string; readonly where: unknown },
  ) {
    const { store, access } = context;
    const slice = { after: null, limit: MOST_REMEMBERED + 1 };
    this.matching = store
      .findCases(access, caseFilter(context, args), slice, { withValues: false, size: "any" })
      .then(
        (cases) =>
          cases.length > MOST_REMEMBERED ? undefined : new Set(cases.map(({ id }) => id)),
        () => undefined,
      );
  }

  /** Of the cases of these events, those that match, and those that may just have stopped. */
  async toTell(events: readonly (FeedEvent & { handover?: unknown })[]): Promise<Set<Id | null>> {
    const { context } = this;
    const ids = [...new Set(events.flatMap(({ caseId }) => caseId ?? []))];
    if (ids.length === 0) return new Set();
    // A deploy may have changed what the caller reads.
    const filter = caseFilter(context, this.args);
    const before = await this.matching;
    const now = new Set(await context.store.matchingAmong(context.access, filter, ids));
    if (!before) {
      const tested = filter.types?.flatMap(({ where }) => factsTested(where)) ?? [];
      const moves = events.filter((it) => it.handover === "LOST" || changesAny(it, tested));
      return new Set([...now, ...moves.map(({ caseId }) => caseId)]);
    }
    const left = ids.filter((id) => !now.has(id) && before.delete(id));
    for (const id of now) before.add(id);
    if (before.size > MOST_REMEMBERED) this.matching = Promise.resolve(undefined);
    return new Set([...now, ...left]);
  }
}

/** A case that has just begun did not match before. */
function changesAny({ kind, version, data }: FeedEvent, facts: readonly string[]): boolean {
  if (kind !== "FACTS_CHANGED" || version === 1) return false;
  const changes = [data.facts ?? null, data.appended ?? null].filter(isFields);
  return changes.some((changed) => facts.some((fact) => Object.hasOwn(changed, fact)));
}
