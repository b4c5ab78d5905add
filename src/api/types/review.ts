import { Ctx, Field, ID, Int, ObjectType } from "type-graphql";
import type { TaskDetail } from "../../kernel/rows.js";
import { reviewVersion } from "../../kernel/state/review-version.js";
import { globalId } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import type { Value } from "../../values/value.js";
import type { Context } from "../context.js";
import { Evidence } from "../evidence/evidence-type.js";
import { connectionType } from "./connection.js";
import { ReviewDecision } from "./enums.js";
import { Node } from "./node.js";
import { Json, NULLABLE } from "./scalars.js";
import { Task } from "./task.js";

/** A review is part of its task's row, and the task's input is its candidate. */
@ObjectType({ implements: Node })
export class Review {
  constructor(
    readonly row: Seen<"tasks">,
    private readonly review: NonNullable<TaskDetail["review"]>,
  ) {}

  static of(row: Seen<"tasks"> | null): Review | null {
    return row?.detail.review ? new Review(row, row.detail.review) : null;
  }

  @Field(() => ID) get id(): string {
    return globalId("Review", this.row.caseId, this.row.id);
  }
  @Field(() => Int, {
    description: "Changes when the candidate, the evidence or a fact that the role reads changes.",
  })
  get version(): number {
    return reviewVersion(this.row, this.row.revised);
  }
  @Field(() => String) get role(): string {
    return this.row.role;
  }
  @Field(() => Json, NULLABLE) candidate(@Ctx() context: Context): Value | Promise<Value> {
    return this.task.input(context);
  }
  @Field(() => ReviewDecision, NULLABLE) get decision(): string | undefined {
    return this.review.decision;
  }
  @Field(() => String, NULLABLE) get actor(): string | undefined {
    return this.row.detail.actor;
  }
  @Field(() => String, NULLABLE) get reason(): string | undefined {
    return this.review.reason;
  }
  @Field(() => Task) get task(): Task {
    return new Task(this.row);
  }

  @Field(() => [Evidence])
  evidence(@Ctx() context: Context): Promise<Evidence[]> {
    return this.task.evidence(context);
  }
}

export const ReviewConnection = connectionType("Review", () => Review);
