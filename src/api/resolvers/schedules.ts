import { Args, ArgsType, Authorized, Ctx, Field, Mutation, Query, Resolver } from "type-graphql";
import { scheduleAddress } from "../../kernel/messages/address.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import { IsFilled, IsStorable } from "../arguments.js";
import { execute } from "../commands.js";
import type { Context } from "../context.js";
import { DateTime, NULLABLE } from "../types/scalars.js";
import { Schedule, showSchedule } from "../types/schedule.js";

@ArgsType()
class FireScheduleArgs {
  @Field(() => String) @IsStorable() name!: string;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
  @Field(() => DateTime, { ...NULLABLE, description: "What its actions see. By default, now." })
  tick?: Date | null;
}

@Resolver()
export class ScheduleResolver {
  @Authorized("read")
  @Query(() => [Schedule], { description: "Those of the newest release, by name." })
  async schedules(@Ctx() context: Context): Promise<Schedule[]> {
    const { store, access } = context;
    const shown = (await deployedSchedules(context)).map(async (schedule) =>
      showSchedule(schedule, await store.readCase(access.tenant, scheduleAddress(schedule.name))),
    );
    return Promise.all(shown);
  }

  @Authorized("operate")
  @Mutation(() => Schedule, {
    description: "Runs its actions once, and moves no planned tick. See `lastFiring.error`.",
  })
  async fireSchedule(
    @Ctx() context: Context,
    @Args(() => FireScheduleArgs) { name, reason, tick }: FireScheduleArgs,
  ): Promise<Schedule> {
    const all = await deployedSchedules(context);
    const schedule = all.find((it) => it.name === name);
    if (!schedule) {
      const hint = didYouMean(
        name,
        all.map((it) => it.name),
      );
      throw new Refusal("NOT_FOUND", `there is no schedule ${quote(name)}${hint}`, ["name"]);
    }
    const command = { kind: "fireSchedule", reason, tick: tick?.getTime() } as const;
    return showSchedule(schedule, (await execute(context, scheduleAddress(name), command)).case);
  }
}

/** A deploy that another server has just answered counts too. */
async function deployedSchedules({ engine, access }: Context) {
  return (await engine.releases.refresh(access.tenant))?.linked.all("schedule") ?? [];
}
