import { Field, Int, ObjectType } from "type-graphql";
import type * as rows from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import { ExecutionState } from "./enums.js";
import { DateTime, Json, NULLABLE } from "./scalars.js";

/** The kernel's execution, with its hashes. Its `token` is no field, and so never leaves. */
@ObjectType({ simpleResolvers: true })
export class Execution implements Omit<rows.Execution, "token"> {
  @Field(() => Int) attempt!: number;
  @Field(() => ExecutionState) state!: rows.ExecutionState;
  @Field(() => String) worker!: string;
  @Field(() => String, { description: "The handler or model profile that ran." }) executor!: string;
  @Field(() => Int, { description: "The case's version when it started." }) caseVersion!: number;
  @Field(() => String) inputHash!: string;
  @Field(() => String, NULLABLE) outputHash?: string;
  @Field(() => String, NULLABLE) error?: string;
  @Field(() => Json, NULLABLE) model?: Value;
  @Field(() => DateTime) startedAt!: number;
  @Field(() => DateTime, NULLABLE) endedAt?: number;
}
