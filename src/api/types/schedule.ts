import { Field, ObjectType } from "type-graphql";
import type { Schedule as Definition } from "../../ir/definition.js";
import type { CaseRow } from "../../kernel/rows.js";
import { type Firing, scheduleFactsOf } from "../../kernel/schedules/ticker.js";
import { DateTime, NULLABLE } from "./scalars.js";

@ObjectType({ simpleResolvers: true })
class ScheduleFiring implements Firing {
  @Field(() => DateTime) tick!: string;
  @Field(() => DateTime) at!: string;
  @Field(() => String, { ...NULLABLE, description: "Who fired it, if that was done by hand." })
  actor!: string | null;
  @Field(() => String, NULLABLE) reason!: string | null;
  @Field(() => String, { ...NULLABLE, description: "Why its actions failed, if they did." })
  error!: string | null;
}

@ObjectType({ simpleResolvers: true })
export class Schedule {
  @Field(() => String) name!: string;
  @Field(() => String) cron!: string;
  @Field(() => String) zone!: string;
  @Field(() => Boolean) catchUp!: boolean;
  @Field(() => DateTime, { ...NULLABLE, description: "It is in the past while it is overdue." })
  nextTick!: string | null;
  @Field(() => DateTime, { ...NULLABLE, description: "The last planned tick that has fired." })
  lastTick!: string | null;
  @Field(() => ScheduleFiring, { ...NULLABLE, description: "Planned, or by hand." })
  lastFiring!: Firing | null;
}

export function showSchedule({ name, cron, zone, catchUp }: Definition, row?: CaseRow): Schedule {
  const { nextTick = null, lastTick = null, lastFiring = null } = row ? scheduleFactsOf(row) : {};
  return { name, cron, zone, catchUp, nextTick, lastTick, lastFiring };
}
