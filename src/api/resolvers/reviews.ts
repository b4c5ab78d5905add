import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  ID,
  InputType,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type * as rows from "../../kernel/rows.js";
import { reviewList } from "../../store/reads/filters.js";
import { Refusal } from "../../values/refusal.js";
import { requireMember } from "../access/membership.js";
import { requireName } from "../access/names.js";
import { IsStorable, UNVALIDATED, validateInput } from "../arguments.js";
import { executeOnTask, freeAt, requireCitableResult } from "../commands.js";
import type { Context } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";
import { byId, found, loadTask } from "../lookups.js";
import { PageArgs } from "../paging.js";
import { taskConnection } from "../task-connection.js";
import type { Connection } from "../types/connection.js";
import { ReviewDecision } from "../types/enums.js";
import { Review, ReviewConnection } from "../types/review.js";
import { Json, NULLABLE } from "../types/scalars.js";

@ArgsType()
class ReviewListArgs extends PageArgs {
  @Field(() => String, NULLABLE) @IsStorable() role?: string | null;
  @Field(() => String, NULLABLE) @IsStorable() assignee?: string | null;
}

@InputType({ description: "`reason` is required to reject, and `correction` to correct." })
class DecideReviewInput {
  @Field(() => ID) id!: string;
  @Field(() => Int) expectedVersion!: number;
  @Field(() => ReviewDecision) decision!: rows.ReviewDecision;
  @Field(() => Json, NULLABLE) correction?: unknown;
  @Field(() => String, NULLABLE) @IsStorable() reason?: string | null;
}

@ObjectType({ simpleResolvers: true })
class DecideReviewResult {
  @Field(() => Review, NULLABLE) review?: Review;
  @Field(() => String, NULLABLE) errorCode?: string;
  @Field(() => String, NULLABLE) error?: string;
}

@Resolver()
export class ReviewResolver {
  @Authorized("read", "role")
  @Query(() => Review, { ...NULLABLE, description: "By its own id or its task's." })
  async review(@Ctx() context: Context, @Arg("id", () => ID) id: string): Promise<Review | null> {
    return Review.of(await byId(context, loadTask, id, "Review", "Task"));
  }

  @Authorized("read", "role")
  @Query(() => ReviewConnection, {
    description: "The open reviews that the caller may see, by priority and then oldest first.",
  })
  reviews(
    @Ctx() context: Context,
    @Args(() => ReviewListArgs) args: ReviewListArgs,
  ): Connection<Review> {
    requireName(context.access, "role", args.role);
    return taskConnection(context, args, reviewList(args), (row) =>
      found(Review.of(row), "review"),
    );
  }

  @Authorized("role")
  @Mutation(() => Review)
  async decideReview(
    @Ctx() context: Context,
    @Arg("input", () => DecideReviewInput) input: DecideReviewInput,
  ): Promise<Review> {
    const { id, expectedVersion, decision, correction, reason } = input;
    const { row } = found(await this.review(context, id), "review");
    const guard = requireMember(context.access, row);
    await requireCitableResult(context, row, correction);
    const command = {
      kind: "decideReview",
      taskId: row.id,
      freeAt: freeAt(row),
      expectedVersion,
      decision,
      correction,
      reason: reason ?? undefined,
    } as const;
    return found(Review.of(await executeOnTask(context, row, command, guard)), "review");
  }

  @Authorized("role")
  @Mutation(() => [DecideReviewResult], {
    description: "A result for each, in order. One that is refused does not stop the others.",
  })
  decideReviews(
    @Ctx() context: Context,
    @Arg("inputs", () => [DecideReviewInput], UNVALIDATED) inputs: DecideReviewInput[],
  ): Promise<DecideReviewResult[]> {
    const { limits } = context;
    if (inputs.length > limits.publishMany)
      throw limitExceeded(limits, "publishMany", "decisions at once");
    const decide = async (input: DecideReviewInput): Promise<DecideReviewResult> => {
      try {
        validateInput(input);
        return { review: await this.decideReview(context, input) };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { errorCode: error.code, error: error.message };
      }
    };
    return Promise.all(inputs.map(decide));
  }
}
