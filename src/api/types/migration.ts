import { Field, ID, InputType, Int, ObjectType } from "type-graphql";
import { IsFilled, IsStorable } from "../arguments.js";
import { connectionType } from "./connection.js";
import { enumOf, Json, NULLABLE } from "./scalars.js";

const MigrationState = enumOf("MigrationState", {
  READY: true,
  BLOCKED: true,
  MIGRATED: true,
  CONFLICT: true,
});

@InputType({ description: "Names are `WORKFLOW.step`, a workflow's or a rule's." })
export class Rename {
  @Field(() => String) from!: string;
  @Field(() => String) to!: string;
}

@InputType()
class SuppliedResult {
  @Field(() => String) step!: string;
  @Field(() => Json, NULLABLE) result?: unknown;
}

@InputType()
export class MigrationAids {
  @Field(() => [Rename], NULLABLE) renames?: Rename[] | null;
  @Field(() => [SuppliedResult], NULLABLE) results?: SuppliedResult[] | null;
}

@InputType({
  description:
    "Without `ids`, the live instances of the process on other releases, oldest first. `toRelease` defaults to the newest.",
})
export class PlanMigrationInput extends MigrationAids {
  @Field(() => String) @IsStorable() process!: string;
  @Field(() => [ID], NULLABLE) ids?: string[] | null;
  @Field(() => Int, NULLABLE) toRelease?: number | null;
}

@InputType()
class InstanceVersion {
  @Field(() => ID) id!: string;
  @Field(() => Int) expectedVersion!: number;
}

@InputType()
export class MigrateInput extends MigrationAids {
  @Field(() => [InstanceVersion]) instances!: InstanceVersion[];
  @Field(() => Int) toRelease!: number;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

@ObjectType({ simpleResolvers: true })
class MigrationNote {
  @Field(() => String) code!: string;
  @Field(() => String, NULLABLE) step!: string | null;
  @Field(() => String) message!: string;
}

@ObjectType({ simpleResolvers: true })
export class Migration {
  @Field(() => ID) processInstanceId!: string;
  @Field(() => Int, { description: "In a plan, the version that `migrate` is to expect." })
  version!: number;
  @Field(() => MigrationState) state!: string;
  @Field(() => [MigrationNote]) blockers!: readonly MigrationNote[];
  @Field(() => [MigrationNote]) effects!: readonly MigrationNote[];
}

export const MigrationConnection = connectionType("Migration", () => Migration);

@ObjectType({ simpleResolvers: true })
class MigrationObstacle extends MigrationNote {
  @Field(() => Int) instances!: number;
}

@ObjectType({ simpleResolvers: true })
export class MigrationSurvey {
  @Field(() => String) process!: string;
  @Field(() => Int, { description: "Its live instances on other releases." }) live!: number;
  @Field(() => Int, { description: "How many of those were planned, oldest first." })
  examined!: number;
  @Field(() => Int) ready!: number;
  @Field(() => [MigrationObstacle]) blockers!: readonly MigrationObstacle[];
}

@ObjectType({ simpleResolvers: true })
class PartDifference {
  @Field(() => String, { description: "`added`, `removed` or `changed`." }) change!: string;
  @Field(() => String) kind!: string;
  @Field(() => String) name!: string;
}

@ObjectType({ simpleResolvers: true })
export class Difference extends PartDifference {
  @Field(() => [PartDifference], { description: "What differs inside a changed definition." })
  parts!: readonly PartDifference[];
}
