import { Args, ArgsType, Authorized, Ctx, Field, Query, Resolver } from "type-graphql";
import { deliveryList } from "../../store/reads/filters.js";
import { IsStorable } from "../arguments.js";
import type { Context } from "../context.js";
import { listConnection, PageArgs } from "../paging.js";
import type { Connection } from "../types/connection.js";
import { Delivery, DeliveryConnection } from "../types/delivery.js";
import { DeliveryState } from "../types/enums.js";
import { NULLABLE } from "../types/scalars.js";

@ArgsType()
class DeliveryListArgs extends PageArgs {
  @Field(() => String, NULLABLE) @IsStorable() channel?: string | null;
  @Field(() => [DeliveryState], NULLABLE) states?: string[] | null;
}

@Resolver()
export class DeliveryResolver {
  @Authorized("read", "role")
  @Query(() => DeliveryConnection)
  deliveries(
    @Ctx() context: Context,
    @Args(() => DeliveryListArgs) args: DeliveryListArgs,
  ): Connection<Delivery> {
    return listConnection(context, args, deliveryList(args), (row) => new Delivery(row));
  }
}
