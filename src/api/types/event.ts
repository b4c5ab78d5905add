import { Ctx, Field, ID, Int, ObjectType } from "type-graphql";
import type { Id } from "../../kernel/rows.js";
import type { Condition, EventPage } from "../../runtime/feed/feed.js";
import type { ByteLimit } from "../../store/feed/event-rows.js";
import { globalId, type NodeType, type RowKey } from "../../store/global-id.js";
import type { SeenCase } from "../../store/reads/cases.js";
import type { Fields } from "../../values/value.js";
import type { Access } from "../access/access.js";
import { eventCondition, showEvents, type ShownEvent } from "../access/events.js";
import { readEventsWithinBudget } from "../answers/budgeted-reads.js";
import { dataOf } from "../answers/event-data.js";
import { batched } from "../batched.js";
import type { Context } from "../context.js";
import { loadProcess } from "../lookups.js";
import { counted, pageSize, type PageArgs } from "../paging.js";
import { Case } from "./case.js";
import { connection, connectionType, type Connection } from "./connection.js";
import { EventKind, Handover } from "./enums.js";
import { ProcessInstance } from "./instance.js";
import { DateTime, Json, NULLABLE } from "./scalars.js";
import { Task } from "./task.js";

const AS_IT_IS_NOW = { ...NULLABLE, description: "As it is now, not as it was." };

@ObjectType()
export class Event {
  constructor(private readonly event: ShownEvent) {}

  @Field(() => String) get cursor(): string {
    return this.event.cursor;
  }
  @Field(() => EventKind) get kind(): string {
    return this.event.kind;
  }
  @Field(() => DateTime) get at(): number {
    return this.event.at;
  }
  @Field(() => Int, { ...NULLABLE, description: "The events of one transition share it." })
  get caseVersion(): number | null {
    return this.event.version;
  }
  @Field(() => String, NULLABLE) get actor(): string | null {
    return this.event.actor;
  }
  @Field(() => String, NULLABLE) get caseType(): string | null {
    return this.event.caseType;
  }
  @Field(() => [String], NULLABLE) get caseKey(): readonly string[] | null {
    return this.event.caseKey;
  }
  @Field(() => ID, NULLABLE) get processInstanceId(): string | null {
    return this.idOf("ProcessInstance", this.event.processId);
  }
  @Field(() => ID, NULLABLE) get workflowInstanceId(): string | null {
    return this.idOf("WorkflowInstance", this.event.workflowId);
  }
  @Field(() => ID, NULLABLE) get taskId(): string | null {
    return this.idOf("Task", this.event.taskId);
  }
  @Field(() => Json) data(@Ctx() context: Context): Fields | Promise<Fields> {
    return dataOf(context, this.event);
  }
  @Field(() => Handover, {
    ...NULLABLE,
    description: "On the FACTS_CHANGED with which the case became, or stopped being, the caller's.",
  })
  get handover(): string | undefined {
    return this.event.handover;
  }

  @Field(() => Case, AS_IT_IS_NOW)
  case(@Ctx() context: Context): Promise<Case | null> {
    return Case.load(context, this.event.caseId);
  }

  @Field(() => ProcessInstance, AS_IT_IS_NOW)
  async processInstance(@Ctx() context: Context): Promise<ProcessInstance | null> {
    const key = this.keyOf(this.event.processId);
    const row = key && (await loadProcess(context, key));
    return row && new ProcessInstance(row);
  }

  @Field(() => Task, AS_IT_IS_NOW)
  async task(@Ctx() context: Context): Promise<Task | null> {
    const key = this.keyOf(this.event.taskId);
    return key && Task.load(context, key);
  }

  private keyOf(id: Id | null): RowKey | null {
    const { caseId } = this.event;
    return caseId === null || id === null ? null : { caseId, id };
  }

  private idOf(type: NodeType, id: Id | null): string | null {
    const key = this.keyOf(id);
    return key && globalId(type, key.caseId, key.id);
  }
}

export const EventConnection = connectionType("Event", () => Event, { counted: false });

/** `read` has selected the events by `eventCondition`; here their data is cut to match. */
export function eventConnection(
  context: Context,
  page: PageArgs,
  read: (first: number, mostBytes: ByteLimit) => Promise<EventPage>,
): Connection<Event> {
  const first = pageSize(context, page);
  return connection(async () => {
    const { events, hasNextPage } = await readEventsWithinBudget(context, (mostBytes) =>
      read(first, mostBytes),
    );
    const shown = await showEvents(context, counted(context, events));
    const edges = shown.map((event) => ({ cursor: event.cursor, node: new Event(event) }));
    return { edges, hasNextPage, hasPreviousPage: typeof page.after === "string" };
  });
}

interface HistoryKey {
  readonly caseId: Id;
  readonly first: number;
  readonly after: string | null;
  readonly kind?: ShownEvent["kind"];
}

const NO_EVENTS: EventPage = { events: [], hasNextPage: false, isCut: false };

/** The cases that ask for the same page share a read, and one bad cursor fails only its own. */
const loadHistory = batched(async (keys: readonly HistoryKey[], { feed }, access) => {
  const reads = new Map<string, Promise<Map<Id, EventPage>>>();
  return keys.map(({ caseId, first, after, kind }) => async (): Promise<EventPage> => {
    const name = JSON.stringify([first, after, kind]);
    if (!reads.has(name)) {
      const alike = keys.filter(
        (key) => key.first === first && key.after === after && key.kind === kind,
      );
      const request = {
        tenant: access.tenant,
        first,
        after,
        condition: historyCondition(access, kind),
      };
      reads.set(
        name,
        feed.casePages({ ...request, caseIds: alike.map((key) => key.caseId), mostBytes: "small" }),
      );
    }
    return (await reads.get(name))?.get(caseId) ?? NO_EVENTS;
  });
});

function historyCondition(access: Access, kind: HistoryKey["kind"]): Condition {
  const isSeen = eventCondition(access);
  return kind ? (bind) => `e.kind = ${bind(kind)} and ${isSeen(bind)}` : isSeen;
}

/** A page of the events that the caller sees of one case, not yet cut to what they may read. */
export async function readHistory(
  context: Context,
  key: HistoryKey,
  mostBytes: ByteLimit,
): Promise<EventPage> {
  if (mostBytes === "small") return (await loadHistory(context, key))();
  const { access, feed } = context;
  const { caseId, first, after, kind } = key;
  const request = {
    tenant: access.tenant,
    first,
    after,
    condition: historyCondition(access, kind),
  };
  return (await feed.casePages({ ...request, mostBytes, caseIds: [caseId] })).get(caseId)!;
}

export function caseEvents(context: Context, { id }: SeenCase, page: PageArgs): Connection<Event> {
  return eventConnection(context, page, (first, mostBytes) =>
    readHistory(context, { caseId: id, first, after: page.after ?? null }, mostBytes),
  );
}
