import { Ctx, Field, ID, ObjectType } from "type-graphql";
import { globalId } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import type { Context } from "../context.js";
import { Case } from "./case.js";
import { connectionType } from "./connection.js";
import { Node } from "./node.js";
import { DateTime, NULLABLE, timeOfId } from "./scalars.js";
import { Task } from "./task.js";

@ObjectType({ implements: Node })
export class Alert {
  constructor(readonly row: Seen<"alerts">) {}

  @Field(() => ID) get id(): string {
    return globalId("Alert", this.row.caseId, this.row.id);
  }
  @Field(() => String) get text(): string {
    return this.row.text;
  }
  @Field(() => String, NULLABLE) get role(): string | null {
    return this.row.role;
  }
  @Field(() => String, NULLABLE) get owner(): string | null {
    return this.row.owner;
  }
  @Field(() => DateTime) get raisedAt(): number {
    return timeOfId(this.row.id);
  }
  @Field(() => DateTime, NULLABLE) get resolvedAt(): number | null {
    return this.row.resolvedAt;
  }

  @Field(() => Case, NULLABLE)
  case(@Ctx() context: Context): Promise<Case | null> {
    return Case.load(context, this.row.caseId);
  }

  @Field(() => Task, NULLABLE)
  async task(@Ctx() context: Context): Promise<Task | null> {
    const { caseId, taskId } = this.row;
    return taskId === null ? null : Task.load(context, { caseId, id: taskId });
  }
}

export const AlertConnection = connectionType("Alert", () => Alert);
