import { Arg, Args, Authorized, Ctx, Mutation, Query, Resolver } from "type-graphql";
import { alertList } from "../../store/reads/filters.js";
import { execute, OperatorArgs } from "../commands.js";
import type { Context } from "../context.js";
import { byId, found, loadAlert } from "../lookups.js";
import { listConnection } from "../paging.js";
import { PeriodArgs } from "../period-args.js";
import { Alert, AlertConnection } from "../types/alert.js";
import type { Connection } from "../types/connection.js";
import { NULLABLE } from "../types/scalars.js";

@Resolver()
export class AlertResolver {
  @Authorized("read", "role")
  @Query(() => AlertConnection, {
    description: "`open: false` gives those that are resolved, and null all.",
  })
  alerts(
    @Ctx() context: Context,
    @Args(() => PeriodArgs) args: PeriodArgs,
    @Arg("open", () => Boolean, { ...NULLABLE, defaultValue: true }) open: boolean | null,
  ): Connection<Alert> {
    return listConnection(
      context,
      args,
      alertList(Object.assign({ open }, args)),
      (row) => new Alert(row),
    );
  }

  @Authorized("operate")
  @Mutation(() => Alert)
  async resolveAlert(
    @Ctx() context: Context,
    @Args(() => OperatorArgs) { id, reason }: OperatorArgs,
  ): Promise<Alert> {
    const row = found(await byId(context, loadAlert, id, "Alert"), "alert");
    await execute(context, row.address, { kind: "resolveAlert", alertId: row.id, reason });
    return new Alert(found(await loadAlert(context, row), "alert"));
  }
}
