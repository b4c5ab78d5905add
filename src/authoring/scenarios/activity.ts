import type { BlockChange, Outcome } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import { remember } from "../../values/per-type.js";
import type { Value } from "../../values/value.js";

const none = () => [];

/** What a scenario can ask about and no row tells, over all of its cases, oldest first. */
export class Activity {
  /** The arguments of each attempt, by skill. */
  readonly calls = new Map<string, Value[]>();
  /** By channel. */
  readonly sent = new Map<string, Value[]>();
  /** By workflow instance. */
  readonly blocks = new Map<Id, BlockChange[]>();

  observe({ changes, started, blocks }: Outcome): void {
    if (!changes) return;
    const isNew = ({ id }: { id: Id }) => id > changes.previousLastId;
    // A person's one attempt starts as the task opens, unless it stands in for a held one.
    const opened = changes.tasks.filter((it) => isNew(it) && it.kind === "HUMAN" && it.live);
    for (const { skill, input } of [...started.map((attempt) => attempt.task), ...opened]) {
      listIn(this.calls, skill!).push(input);
    }
    for (const { channel, payload } of changes.deliveries.filter(isNew)) {
      listIn(this.sent, channel).push(payload);
    }
    for (const block of blocks) listIn(this.blocks, block.workflowId).push(block);
  }
}

function listIn<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  return remember(lists, key, none, undefined);
}
