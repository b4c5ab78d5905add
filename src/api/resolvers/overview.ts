import {
  Arg,
  Authorized,
  Ctx,
  Field,
  FieldResolver,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import { requireEverNamed } from "../../ir/names.js";
import { Refusal } from "../../values/refusal.js";
import type { Context } from "../context.js";
import { routersOf } from "../lookups.js";
import { counted, pageSize } from "../paging.js";
import { InstanceState } from "../types/enums.js";
import { WorkflowInstance } from "../types/instance.js";
import { StepCount } from "../types/outline.js";
import { DateTime, NULLABLE } from "../types/scalars.js";
import { Task } from "../types/task.js";

@ObjectType({ simpleResolvers: true })
class ProcessCount {
  @Field(() => String) process!: string;
  @Field(() => InstanceState) state!: string;
  @Field(() => Int) count!: number;
}

@ObjectType({ simpleResolvers: true, description: "Process instances, in one stretch of time." })
class Period {
  @Field(() => DateTime) from!: number;
  @Field(() => Int) started!: number;
  @Field(() => Int) completed!: number;
  @Field(() => Int) failed!: number;
  @Field(() => Int) cancelled!: number;
}

const LONGEST_PERIOD_SECONDS = 366 * 24 * 60 * 60;

@Resolver(() => WorkflowInstance)
export class OverviewResolver {
  @Authorized("read", "role")
  @Query(() => Boolean, { description: "Whether all work waits for `waybill db restored`." })
  databaseRestored(@Ctx() { engine }: Context): boolean {
    return engine.isRestored;
  }

  @Authorized("read", "role")
  @Query(() => [ProcessCount], { description: "How many instances are in each state." })
  processCounts(@Ctx() context: Context): Promise<ProcessCount[]> {
    return context.store.countProcesses(context.access, routersOf(context));
  }

  @Authorized("read", "role")
  @Query(() => [Period], { description: "`first` periods of so many `seconds`, oldest first." })
  async throughput(
    @Ctx() context: Context,
    @Arg("from", () => DateTime) from: Date,
    @Arg("seconds", () => Int) seconds: number,
    @Arg("first", () => Int) first: number,
  ): Promise<readonly Period[]> {
    if (seconds < 1 || seconds > LONGEST_PERIOD_SECONDS) {
      const message = `\`seconds\` must be from 1 to ${LONGEST_PERIOD_SECONDS}`;
      throw new Refusal("BAD_USER_INPUT", message, ["seconds"]);
    }
    const { store, access } = context;
    const count = pageSize(context, { first });
    const periods = { from: from.getTime(), lengthMs: seconds * 1000, count };
    const rows = await store.countHappenings(access, routersOf(context), periods);
    const counts = new Map(rows.map((it) => [`${it.period} ${it.what}`, it.count]));
    const all = Array.from({ length: count }, (_, period) => ({
      from: periods.from + period * periods.lengthMs,
      started: counts.get(`${period} STARTED`) ?? 0,
      completed: counts.get(`${period} COMPLETED`) ?? 0,
      failed: counts.get(`${period} FAILED`) ?? 0,
      cancelled: counts.get(`${period} CANCELLED`) ?? 0,
    }));
    return counted(context, all);
  }

  @Authorized("read", "role")
  @Query(() => [Task], {
    description: "The open tasks whose `dueAt` has passed `by` then, or now. Most urgent first.",
  })
  async overdueTasks(
    @Ctx() context: Context,
    @Arg("by", () => DateTime, NULLABLE) by?: Date | null,
    @Arg("first", () => Int, NULLABLE) first?: number | null,
  ): Promise<Task[]> {
    const { store, access, engine } = context;
    const [time, limit] = [by?.getTime() ?? engine.now(), pageSize(context, { first })];
    const keys = await store.findOverdueTasks(access, time, limit);
    const tasks = await Promise.all(counted(context, keys).map((key) => Task.load(context, key)));
    return tasks.filter((task) => task !== null);
  }

  @Authorized("read", "role")
  @Query(() => Int, { description: "How many `overdueTasks` there are in all." })
  overdueTaskCount(
    @Ctx() { store, access, engine }: Context,
    @Arg("by", () => DateTime, NULLABLE) by?: Date | null,
  ): Promise<number> {
    return store.countOverdueTasks(access, by?.getTime() ?? engine.now());
  }

  @Authorized("read")
  @Query(() => [StepCount], {
    description: "A workflow's open and held tasks, or a process's live workflows.",
  })
  liveCounts(
    @Ctx() { store, access }: Context,
    @Arg("definition", () => String) name: string,
  ): Promise<StepCount[]> {
    if (access.release)
      requireEverNamed(access.release, ["workflow", "process", "router"], name, ["definition"]);
    const isProcess = access.release?.linked.find("process", name);
    const count = isProcess ? store.countLiveWorkflows : store.countOpenSteps;
    return count(access, name);
  }

  @FieldResolver(() => [StepCount], {
    description: "Of the tasks that the caller may see. An unsent `send` has its delivery's state.",
  })
  stepCounts(
    @Ctx() { store, access }: Context,
    @Root() { row }: WorkflowInstance,
  ): Promise<StepCount[]> {
    return store.countSteps(access, row);
  }
}
