import { Ctx, Field, ID, Int, ObjectType } from "type-graphql";
import { isWithdrawable } from "../../kernel/commands/delivery.js";
import { globalId } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import type { Fields } from "../../values/value.js";
import type { Context } from "../context.js";
import { found } from "../lookups.js";
import { connectionType } from "./connection.js";
import { DeliveryState } from "./enums.js";
import { Node } from "./node.js";
import { Json, NULLABLE } from "./scalars.js";
import { Task } from "./task.js";

@ObjectType({ implements: Node })
export class Delivery {
  constructor(readonly row: Seen<"deliveries">) {}

  @Field(() => ID) get id(): string {
    return globalId("Delivery", this.row.caseId, this.row.id);
  }
  @Field(() => String) get channel(): string {
    return this.row.channel;
  }
  @Field(() => DeliveryState) get state(): string {
    return this.row.state;
  }
  @Field(() => Json) get payload(): Fields {
    return this.row.payload;
  }
  @Field(() => String, NULLABLE) get to(): string | undefined {
    return this.row.detail.to;
  }
  @Field(() => Int, NULLABLE) get bindingVersion(): number | undefined {
    return this.row.bindingVersion ?? this.row.detail.bindingVersion;
  }
  @Field(() => Int) get attempts(): number {
    return this.row.detail.attempts;
  }
  @Field(() => String, NULLABLE) get receipt(): string | undefined {
    return this.row.detail.receipt;
  }
  @Field(() => String, NULLABLE) get error(): string | undefined {
    return this.row.detail.error;
  }
  @Field(() => Boolean, { description: "It is waiting, and the finding FAILED would withdraw it." })
  get withdrawable(): boolean {
    return isWithdrawable(this.row);
  }

  @Field(() => Task)
  async task(@Ctx() context: Context): Promise<Task> {
    return found(
      await Task.load(context, { caseId: this.row.caseId, id: this.row.taskId }),
      "task",
    );
  }
}

export const DeliveryConnection = connectionType("Delivery", () => Delivery);
