import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  ID,
  InputType,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type * as engine from "../../runtime/engine.js";
import { dispatchList } from "../../store/reads/filters.js";
import { Refusal } from "../../values/refusal.js";
import { IsFilled, IsStorable, UNVALIDATED } from "../arguments.js";
import type { Context } from "../context.js";
import { requireCitable } from "../evidence/citations.js";
import { limitExceeded } from "../limit-exceeded.js";
import { listConnection } from "../paging.js";
import { PeriodArgs } from "../period-args.js";
import { publishAll, PublishInput, publishOne } from "../publish.js";
import type { Connection } from "../types/connection.js";
import { Dispatch, DispatchConnection } from "../types/dispatch.js";
import { DispatchKind, IgnoreReason } from "../types/enums.js";
import { NULLABLE } from "../types/scalars.js";

@ArgsType()
class DispatchListArgs extends PeriodArgs {
  @Field(() => [DispatchKind], NULLABLE) kinds?: string[] | null;
  @Field(() => [IgnoreReason], NULLABLE) reasons?: string[] | null;
  @Field(() => Boolean, { ...NULLABLE, description: "Whether it is still on offer." })
  kept?: boolean | null;
}

@InputType()
class PostInput {
  @Field(() => String) channel!: string;
  @Field(() => ID) @IsFilled() @IsStorable() id!: string;
  @Field(() => String) @IsStorable() sender!: string;
  @Field(() => String) @IsFilled() @IsStorable() thread!: string;
  @Field(() => String, NULLABLE) @IsStorable() text?: string | null;
  @Field(() => [ID], NULLABLE) @IsStorable() photos?: string[] | null;
  @Field(() => [ID], NULLABLE) @IsStorable() files?: string[] | null;
  @Field(() => [String], NULLABLE) @IsStorable() fileNames?: string[] | null;
  @Field(() => String, NULLABLE) @IsStorable() subject?: string | null;
  @Field(() => String, NULLABLE) @IsStorable() album?: string | null;
}

@ObjectType({ simpleResolvers: true })
class Published {
  @Field(() => Dispatch) dispatch!: Dispatch;
  @Field(() => Boolean) duplicate!: boolean;
}

@ObjectType({ simpleResolvers: true })
class PublishResult {
  @Field(() => Dispatch, NULLABLE) dispatch?: Dispatch;
  @Field(() => Boolean) duplicate!: boolean;
  @Field(() => String, NULLABLE) errorCode?: string;
  @Field(() => String, NULLABLE) error?: string;
}

@ObjectType({ simpleResolvers: true })
class PostReceipt {
  @Field(() => ID, { description: "The id that the post was given with." }) id!: string;
  @Field(() => Boolean) duplicate!: boolean;
}

@Resolver()
export class MessageResolver {
  @Authorized("read", "role")
  @Query(() => DispatchConnection)
  dispatches(
    @Ctx() context: Context,
    @Args(() => DispatchListArgs) args: DispatchListArgs,
  ): Connection<Dispatch> {
    return listConnection(
      context,
      args,
      dispatchList(args),
      (row) => new Dispatch(row.caseId, row),
    );
  }

  @Authorized("publish", "role")
  @Mutation(() => Published)
  async publish(
    @Ctx() context: Context,
    @Arg("input", () => PublishInput, UNVALIDATED) input: PublishInput,
  ): Promise<Published> {
    return publishedOf(await publishOne(context, input));
  }

  @Authorized("publish", "role")
  @Mutation(() => [PublishResult], {
    description: "In order for each case. One refused message does not stop the others.",
  })
  async publishMany(
    @Ctx() context: Context,
    @Arg("inputs", () => [PublishInput], UNVALIDATED) inputs: PublishInput[],
  ): Promise<PublishResult[]> {
    const { limits } = context;
    if (inputs.length > limits.publishMany)
      throw limitExceeded(limits, "publishMany", "messages at once");
    return (await publishAll(context, inputs)).map((answer) =>
      answer instanceof Refusal
        ? { duplicate: false, errorCode: answer.code, error: answer.message }
        : publishedOf(answer),
    );
  }

  @Authorized("publish")
  @Mutation(() => PostReceipt, {
    description:
      "A chat post from a bridge of one's own. It takes the same way as a provider's webhook.",
  })
  async post(
    @Ctx() context: Context,
    @Arg("input", () => PostInput) input: PostInput,
  ): Promise<PostReceipt> {
    const { tenant, subject } = context.access;
    await requireCitable(context, [...(input.photos ?? []), ...(input.files ?? [])]);
    const { duplicate } = await context.engine.post(tenant, input, { actor: subject });
    return { id: input.id, duplicate };
  }
}

export function publishedOf({ case: { id }, dispatch, duplicate }: engine.Published): Published {
  return { dispatch: new Dispatch(id, dispatch), duplicate };
}
