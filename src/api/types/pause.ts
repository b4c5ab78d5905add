import { Field, ObjectType } from "type-graphql";
import type * as rows from "../../kernel/rows.js";
import { ProcessInstance } from "./instance.js";
import { DateTime, enumOf, NULLABLE } from "./scalars.js";

export const Pausable = enumOf<rows.Pausable>("Pausable", {
  SKILL: true,
  CHANNEL: true,
  SCHEDULE: true,
  PROCESS_INSTANCE: true,
});

@ObjectType({
  simpleResolvers: true,
  description: "A pause that is in force, or the lifting of one.",
})
export class Pause implements rows.Paused {
  @Field(() => Pausable) kind!: rows.Pausable;
  @Field(() => String, { description: "A name, or the id of a process instance." }) target!: string;
  @Field(() => Boolean, { description: "False in the answer to `unpause`." }) paused!: boolean;
  @Field(() => String) reason!: string;
  @Field(() => String, NULLABLE) actor!: string | null;
  @Field(() => DateTime) at!: number;
  @Field(() => ProcessInstance, NULLABLE) processInstance?: ProcessInstance;
}
