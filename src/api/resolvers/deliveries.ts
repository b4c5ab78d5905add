import { Args, ArgsType, Authorized, Ctx, Field, Mutation, Query, Resolver } from "type-graphql";
import type { DeliveryFinding as Finding } from "../../kernel/commands.js";
import { deliveryList } from "../../store/reads/filters.js";
import { requireName } from "../access/names.js";
import { IsStorable } from "../arguments.js";
import { execute, OperatorArgs } from "../commands.js";
import type { Context } from "../context.js";
import { byId, found, loadDelivery } from "../lookups.js";
import { listConnection } from "../paging.js";
import { PeriodArgs } from "../period-args.js";
import type { Connection } from "../types/connection.js";
import { Delivery, DeliveryConnection } from "../types/delivery.js";
import { DeliveryFinding, DeliveryState } from "../types/enums.js";
import { NULLABLE } from "../types/scalars.js";

@ArgsType()
class DeliveryListArgs extends PeriodArgs {
  @Field(() => String, NULLABLE) @IsStorable() channel?: string | null;
  @Field(() => [DeliveryState], NULLABLE) states?: string[] | null;
}

@ArgsType()
class ReconcileArgs extends OperatorArgs {
  @Field(() => DeliveryFinding) finding!: Finding;
  @Field(() => String, NULLABLE) @IsStorable() receipt?: string | null;
}

@Resolver()
export class DeliveryResolver {
  @Authorized("read", "role")
  @Query(() => DeliveryConnection)
  deliveries(
    @Ctx() context: Context,
    @Args(() => DeliveryListArgs) args: DeliveryListArgs,
  ): Connection<Delivery> {
    requireName(context.access, "channel", args.channel);
    return listConnection(context, args, deliveryList(args), (row) => new Delivery(row));
  }

  @Authorized("operate")
  @Mutation(() => Delivery, {
    description:
      "Settles one that is UNKNOWN. SENT needs a `receipt`. FAILED also withdraws one that is `withdrawable`.",
  })
  async reconcileDelivery(
    @Ctx() context: Context,
    @Args(() => ReconcileArgs) { id, finding, receipt, reason }: ReconcileArgs,
  ): Promise<Delivery> {
    const row = found(await byId(context, loadDelivery, id, "Delivery"), "delivery");
    const decision = { deliveryId: row.id, finding, receipt: receipt ?? undefined, reason };
    await execute(context, row.address, { kind: "reconcileDelivery", ...decision });
    return new Delivery(found(await loadDelivery(context, row), "delivery"));
  }
}
