import { Field, Float, Int, ObjectType } from "type-graphql";
import type { CountedSubject } from "../../store/reports/counted.js";
import type { Dimension } from "../../store/reports/read-report.js";
import type { Value } from "../../values/value.js";
import { DateTime, enumOf, Json, NULLABLE } from "./scalars.js";

export const ReportSubject = enumOf<CountedSubject>("ReportSubject", {
  TASKS: true,
  REVIEWS: true,
  OVERDUE_TASKS: true,
  WORKFLOWS: true,
  OUTCOMES: true,
  PROCESSES: true,
  DECISIONS: true,
});

export const ReportDimension = enumOf<Dimension>("ReportDimension", {
  NAME: true,
  STEP: true,
  OUTCOME: true,
});

@ObjectType({ simpleResolvers: true })
export class Durations {
  @Field(() => Json, { ...NULLABLE, description: "The value that the fact has now." })
  group!: Value;
  @Field(() => Int) count!: number;
  @Field(() => Int) overdue!: number;
  @Field(() => Float) meanMs!: number | null;
  @Field(() => Float) p50Ms!: number | null;
  @Field(() => Float) p95Ms!: number | null;
  @Field(() => Float) maxMs!: number | null;
}

@ObjectType({
  simpleResolvers: true,
  description: "What the report is not broken down by is null. So are the times of what has none.",
})
export class ReportRow {
  @Field(() => String, NULLABLE) name!: string | null;
  @Field(() => String, NULLABLE) step!: string | null;
  @Field(() => String, { ...NULLABLE, description: "For a decision, a row's number or NONE." })
  outcome!: string | null;
  @Field(() => Int, { ...NULLABLE, description: "Of the decision whose row this is." })
  version!: number | null;
  @Field(() => Int, { ...NULLABLE, description: "A release with that version. It needs `read`." })
  releaseNumber!: number | null;
  @Field(() => DateTime, { ...NULLABLE, description: "When it begins." }) period!: number | null;
  @Field(() => Json, NULLABLE) group!: Value;
  @Field(() => Int) count!: number;
  @Field(() => Int) overdue!: number;
  @Field(() => Float, NULLABLE) meanMs!: number | null;
  @Field(() => Float, NULLABLE) p50Ms!: number | null;
  @Field(() => Float, NULLABLE) p95Ms!: number | null;
  @Field(() => Float, NULLABLE) maxMs!: number | null;
}

@ObjectType({ simpleResolvers: true })
export class ReportName {
  @Field(() => String, { description: "`workflow`, `process` or `decision`." }) kind!: string;
  @Field(() => String) name!: string;
  @Field(() => String, NULLABLE) caseType!: string | null;
}
