import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  Int,
  Mutation,
  Query,
  Resolver,
} from "type-graphql";
import { namesEverOf } from "../../ir/names.js";
import { scheduleAddress } from "../../kernel/messages/address.js";
import type * as rows from "../../kernel/rows.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { IsFilled, IsStorable } from "../arguments.js";
import { execute } from "../commands.js";
import type { Context } from "../context.js";
import { byId, found, loadProcess } from "../lookups.js";
import { counted, pageSize } from "../paging.js";
import { ProcessInstance } from "../types/instance.js";
import { Pausable, Pause } from "../types/pause.js";
import { NULLABLE } from "../types/scalars.js";

@ArgsType()
class PauseArgs {
  @Field(() => Pausable) kind!: rows.Pausable;
  @Field(() => String, { description: "A name, or the id of a process instance." })
  @IsStorable()
  target!: string;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

@Resolver()
export class PauseResolver {
  @Authorized("read")
  @Query(() => [Pause], {
    description:
      "All the paused skills, channels and schedules, and the newest `first` paused instances.",
  })
  async pauses(
    @Ctx() context: Context,
    @Arg("first", () => Int, NULLABLE) first?: number | null,
  ): Promise<readonly Pause[]> {
    const { store, access } = context;
    const [named, keys] = await Promise.all([
      store.readPauses(access.tenant),
      store.findPausedInstances(access.tenant, pageSize(context, { first })),
    ]);
    const processes = await Promise.all(keys.map((key) => loadProcess(context, key)));
    const instances = processes.flatMap((row) => {
      if (!row?.paused) return [];
      const processInstance = new ProcessInstance(row);
      const target = processInstance.id;
      return { kind: "PROCESS_INSTANCE", target, processInstance, ...row.paused } as const;
    });
    return counted(
      context,
      [...named, ...instances].map((it) => ({ ...it, paused: true })),
    );
  }

  @Authorized("read")
  @Query(() => [String], {
    description: "The skills, channels or schedules of the newest release that can be paused.",
  })
  pausableNames(
    @Ctx() context: Context,
    @Arg("kind", () => Pausable) kind: rows.Pausable,
  ): string[] {
    return pausableNames(context, kind);
  }

  @Authorized("read")
  @Query(() => Int)
  pausedInstanceCount(@Ctx() { store, access }: Context): Promise<number> {
    return store.countPausedInstances(access.tenant);
  }

  @Authorized("operate")
  @Mutation(() => Pause, {
    description: "Once it is answered, no attempt or send begins on any process.",
  })
  pause(@Ctx() context: Context, @Args(() => PauseArgs) args: PauseArgs): Promise<Pause> {
    return setPaused(context, args, true);
  }

  @Authorized("operate")
  @Mutation(() => Pause)
  unpause(@Ctx() context: Context, @Args(() => PauseArgs) args: PauseArgs): Promise<Pause> {
    return setPaused(context, args, false);
  }
}

async function setPaused(context: Context, args: PauseArgs, paused: boolean): Promise<Pause> {
  const { engine, access } = context;
  const { kind, target, reason } = args;
  const change = { target, paused, reason, actor: access.subject };
  if (kind === "PROCESS_INSTANCE") {
    const row = found(
      await byId(context, loadProcess, target, "ProcessInstance"),
      "process instance",
    );
    const command = {
      kind: paused ? "pauseProcess" : "unpauseProcess",
      processId: row.id,
      reason,
    } as const;
    const { ledger } = (await execute(context, row.address, command)).case;
    const [after] = await context.store.readRows(access, "processes", [row]);
    return { ...change, kind, at: ledger.at, processInstance: new ProcessInstance(after ?? row) };
  }
  requirePausable(context, args, paused);
  if (kind === "SCHEDULE") {
    const command = { kind: paused ? "pauseSchedule" : "unpauseSchedule", reason } as const;
    const { ledger } = (await execute(context, scheduleAddress(target), command)).case;
    return { ...change, kind, at: ledger.at };
  }
  const { at } = await engine.setPaused(access.tenant, { ...change, kind });
  return { ...change, kind, at };
}

function pausableNames({ access }: Context, kind: rows.Pausable): string[] {
  const linked = access.release?.linked;
  if (!linked || kind === "PROCESS_INSTANCE") return [];
  if (kind === "SCHEDULE") return linked.all("schedule").map(({ name }) => name);
  if (kind === "CHANNEL") return linked.all("channel").map(({ name }) => name);
  return linked.all("skill").flatMap(({ name, executor }) => (executor === "human" ? [] : name));
}

/** Instances of older releases may still use a skill or a channel that the newest has dropped. */
function requirePausable(context: Context, { kind, target }: PauseArgs, paused: boolean): void {
  const { release } = context.access;
  const noun = kind.toLowerCase() as "skill" | "channel" | "schedule";
  const known = release ? namesEverOf(release, noun) : [];
  if (!known.includes(target)) {
    const message = `there is no such ${noun}${didYouMean(target, known)}`;
    throw new Refusal("NOT_FOUND", message, ["target"]);
  }
  if (paused && kind === "SKILL" && release?.linked.find("skill", target)?.executor === "human") {
    const message = `people do ${target}, so it has no attempts to pause`;
    throw new Refusal("BAD_USER_INPUT", message, ["target"]);
  }
}
