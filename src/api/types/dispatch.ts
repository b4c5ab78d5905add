import { Ctx, Field, ID, Int, ObjectType } from "type-graphql";
import { VALUE_CASE } from "../../kernel/messages/by-index.js";
import { sentId } from "../../kernel/messages/message-id.js";
import type { DispatchDecision, DispatchRow, Id } from "../../kernel/rows.js";
import { globalId } from "../../store/global-id.js";
import type { Fields, Value } from "../../values/value.js";
import type { Context } from "../context.js";
import { loadTask } from "../lookups.js";
import { Case } from "./case.js";
import { connectionType } from "./connection.js";
import { DispatchKind, IgnoreReason } from "./enums.js";
import { Node } from "./node.js";
import { DateTime, Json, NULLABLE, timeOfId } from "./scalars.js";

/** Seen by those who read everything, and as the answer to whoever published the message. */
@ObjectType({ implements: Node })
export class Dispatch {
  constructor(
    private readonly caseId: Id,
    private readonly row: DispatchRow,
  ) {}

  @Field(() => ID) get id(): string {
    return globalId("Dispatch", this.caseId, this.row.id);
  }
  @Field(() => String, {
    ...NULLABLE,
    description: "Null for a post from which nothing was published.",
  })
  get message(): string | null {
    return this.row.message;
  }
  @Field(() => ID) get messageId(): string {
    return sentId(this.row.messageId).id;
  }
  @Field(() => String, { ...NULLABLE, description: "The partner that sent it, whose id it has." })
  get party(): string | undefined {
    return sentId(this.row.messageId).party;
  }
  @Field(() => Json) get payload(): Fields {
    return this.row.payload;
  }
  @Field(() => String, NULLABLE) get thread(): string | undefined {
    return this.row.detail.thread;
  }
  @Field(() => DispatchKind) get kind(): string | null {
    return this.row.kind;
  }
  @Field(() => IgnoreReason, NULLABLE) get reason(): string | undefined {
    return this.row.kind === "IGNORE" ? this.latest?.reason : undefined;
  }
  @Field(() => Int, { description: "How many cases got it." }) get reached(): number {
    return this.row.message === null ? 0 : (this.latest?.reached ?? 1);
  }
  @Field(() => DateTime, NULLABLE) get keptUntil(): number | undefined {
    return this.row.detail.keptUntil;
  }
  @Field(() => Int) get releaseNumber(): number | undefined {
    return this.latest?.release;
  }
  @Field(() => Json, NULLABLE) get model(): Value | undefined {
    return this.row.detail.model;
  }
  @Field(() => DateTime) get at(): number {
    return timeOfId(this.row.id);
  }

  @Field(() => [ID]) get processInstanceIds(): string[] {
    return this.gathered("processIds").map((id) => globalId("ProcessInstance", this.caseId, id));
  }

  @Field(() => [ID])
  async taskIds(@Ctx() context: Context): Promise<string[]> {
    const { caseId } = this;
    const ids = this.gathered("taskIds");
    const tasks = context.access.seesDispatching
      ? ids.map((id) => ({ id }))
      : await Promise.all(ids.map((id) => loadTask(context, { caseId, id })));
    return tasks.flatMap((task) => (task ? globalId("Task", caseId, task.id) : []));
  }

  @Field(() => String, NULLABLE)
  detail(@Ctx() { access }: Context): string | undefined {
    // Why nothing matched quotes the values that were wanted.
    const isShown = this.latest?.reason === "NO_MATCH" ? access.readsAll : access.seesDispatching;
    return isShown ? this.latest?.detail : undefined;
  }

  @Field(() => Case, {
    ...NULLABLE,
    description: "Null if an index led it to no case, or to several.",
  })
  async case(@Ctx() context: Context): Promise<Case | null> {
    const subject = await Case.load(context, this.caseId);
    return subject?.type === VALUE_CASE ? null : subject;
  }

  private get latest(): DispatchDecision | undefined {
    return this.row.detail.decisions.at(-1);
  }

  private gathered(field: "processIds" | "taskIds"): Id[] {
    return [...new Set(this.row.detail.decisions.flatMap((decision) => decision[field] ?? []))];
  }
}

export const DispatchConnection = connectionType("Dispatch", () => Dispatch);
