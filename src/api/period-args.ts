import { ArgsType, Field } from "type-graphql";
import { PageArgs } from "./paging.js";
import { DateTime, NULLABLE } from "./types/scalars.js";

/** A page of what was made between two instants, which are themselves left out. */
@ArgsType()
export class PeriodArgs extends PageArgs {
  @Field(() => DateTime, NULLABLE) createdAfter?: Date | null;
  @Field(() => DateTime, NULLABLE) createdBefore?: Date | null;
}
