import { Ctx, Field, ID, ObjectType } from "type-graphql";
import type { CaseEvent } from "../../kernel/events.js";
import type { Id } from "../../kernel/rows.js";
import type { Context } from "../context.js";
import { Evidence, loadEvidence } from "../evidence/evidence-type.js";
import { connectionType } from "./connection.js";
import { DateTime, NULLABLE } from "./scalars.js";
import { Task } from "./task.js";

type Added = Pick<CaseEvent<"COMMENT_ADDED">, "data" | "at" | "actor" | "taskId">;

@ObjectType()
export class Comment {
  constructor(
    private readonly caseId: Id,
    private readonly event: Added,
  ) {}

  @Field(() => ID) get id(): string {
    return `${this.caseId.toString(36)}-${this.event.data.id.toString(36)}`;
  }
  @Field(() => String) get author(): string {
    return this.event.actor!;
  }
  @Field(() => String, { description: "Plain text. Never show it as HTML." }) get text(): string {
    return this.event.data.text;
  }
  @Field(() => Boolean, { description: "The case's partners see it too." }) get shared(): boolean {
    return this.event.data.shared;
  }
  @Field(() => DateTime) get createdAt(): number {
    return this.event.at;
  }

  @Field(() => [Evidence])
  evidence(@Ctx() context: Context): Promise<Evidence[]> {
    return loadEvidence(context, this.event.data.evidence);
  }

  @Field(() => Task, { ...NULLABLE, description: "What it is about, if the caller sees that." })
  async task(@Ctx() context: Context): Promise<Task | null> {
    const { taskId } = this.event;
    return taskId === null ? null : Task.load(context, { caseId: this.caseId, id: taskId });
  }
}

export const CommentConnection = connectionType("Comment", () => Comment, { counted: false });
