import type { Database } from "../database.js";

/** Where the sequencer announces each new head, as its epoch and position. */
export const FEED_CHANNEL = "waybill_feed";

/** On that channel, before the id of a case in which something has been erased. */
export const ERASURE_HINT = "erased:";

/** These two pass no dead rows, of which a held snapshot keeps one for each round and each commit. */
export const FEED_HEAD = "(select * from waybill.feed_head order by position desc limit 1)";
export const UNSEQUENCED_COMMITS = `select id from waybill.commits
  where position is null and id > (select settled_id from ${FEED_HEAD} head)`;

export interface FeedHead {
  /** Changes when a backup is restored, after which positions mean something else. */
  readonly epoch: string;
  readonly position: number;
}

const SEQUENCE = {
  name: "feed_sequence",
  isShown: true,
  text: "select epoch, position from waybill.sequence_commits()",
};

/** Gives a position to every commit that is visible. It writes nothing if none lacks one. */
export async function sequenceCommits(database: Database): Promise<FeedHead> {
  const [head] = await database.run<FeedHead>(SEQUENCE, []);
  return head as FeedHead;
}
