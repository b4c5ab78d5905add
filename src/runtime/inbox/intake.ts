import type { IncomingPost } from "../../connectors/receiver.js";
import { sha256 } from "../../kernel/state/digest.js";
import { EVENTS_THREAD, ROUTER_CASE } from "../../kernel/messages/address.js";
import type { DispatchRow } from "../../kernel/rows.js";
import * as entries from "../../store/inbox/entries.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText, quote } from "../../values/text.js";
import { Routine } from "../routine.js";
import { actorOf, type IncomingItem, type RecordItem } from "./item.js";
import type { InboxServices } from "./services.js";

type Entry = entries.InboxEntry<IncomingItem>;

/** A process is woken by its own webhooks. The poll is for those of one that has died. */
const POLL_MS = 1000;

/**
 * Hands new entries to their cases, each thread's in order. It takes no lease: a case ignores what
 * it has had before, and two processes that both go in order cannot change that order.
 */
export class Intake {
  private readonly routine: Routine;

  constructor(
    private readonly services: InboxServices,
    private readonly onPhotos: () => void,
  ) {
    this.routine = new Routine(services.loops.add("the inbox"), POLL_MS, () => this.round());
  }

  wake(): void {
    this.routine.within(0);
  }

  stop(): Promise<void> {
    return this.routine.stop();
  }

  private async round(): Promise<void> {
    const found = await entries.readNewEntries<IncomingItem>(this.services.database.pool);
    if (found.length === 0 || (await this.services.restore.check())) return;
    const threads = new Map<string, Promise<boolean>>();
    for (const entry of found) {
      const thread = JSON.stringify([entry.tenant, entry.channel, entry.thread]);
      const ahead = threads.get(thread) ?? Promise.resolve(true);
      threads.set(
        thread,
        ahead.then((isClear) => isClear && this.enter(entry)),
      );
    }
    await Promise.all(threads.values());
    this.wake();
  }

  /** Says whether the next in its thread may follow. */
  private async enter(entry: Entry): Promise<boolean> {
    const { pool } = this.services.database;
    try {
      const dispatch = await this.handOver(entry);
      if (dispatch?.detail.fetching) {
        await entries.markPosted(pool, entry.position, dispatch.id);
        this.onPhotos();
      } else {
        await entries.removeEntry(pool, entry.position);
      }
      return true;
    } catch (error) {
      this.services.report(error);
      await entries.postponeEntry(pool, entry.position, POLL_MS);
      return false;
    }
  }

  private async handOver(entry: Entry): Promise<DispatchRow | undefined> {
    const { tenant, channel, item } = entry;
    if (item.kind === "record") return this.record(entry, item);
    const { engine } = this.services;
    const caller = { actor: actorOf(channel), repeatRiskMs: entry.repeatRiskMs ?? undefined };
    try {
      const published =
        item.kind === "message"
          ? engine.publish(tenant, { ...item, id: `${channel}:${item.id}` }, caller)
          : engine.post(
              tenant,
              { ...(item.kind === "post" ? unfetched(item) : item), channel },
              caller,
            );
      return (await published).dispatch;
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "UNAVAILABLE") throw error;
      const isPost = item.kind !== "message";
      const content = isPost ? JSON.stringify(item) : item.content;
      const why = `${isPost ? "The post" : item.message} ${quote(item.id)} was refused: ${error.message}`;
      return this.record(entry, {
        kind: "record",
        id: item.id,
        content,
        why,
        alert: true,
        isPolled: item.kind === "whole post",
      });
    }
  }

  private async record(
    { tenant, channel }: Entry,
    { id, content, why, alert, isPolled }: RecordItem,
  ) {
    const address = { type: ROUTER_CASE, key: [channel, EVENTS_THREAD] };
    const { dispatch } = await this.services.engine.execute(tenant, address, {
      kind: "post",
      actor: actorOf(channel),
      // One that is sent again and fails in another way is a new record, with a new alert.
      messageId: sha256(JSON.stringify([id, why])),
      sender: channel,
      text: cleanText(content, Infinity),
      photos: [],
      ignored: { why: cleanText(why), alert, isPolled },
    });
    return dispatch;
  }
}

function unfetched({ photos, files = [], ...post }: IncomingPost) {
  if (photos.length > 0) return { ...post, fetching: "photos" } as const;
  return files.length > 0 ? ({ ...post, fetching: "files" } as const) : post;
}
