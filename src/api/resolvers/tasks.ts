import {
  Arg,
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  ID,
  Int,
  Mutation,
  Query,
  Resolver,
} from "type-graphql";
import { namesEverOf, splitStep } from "../../ir/names.js";
import type { RowKey } from "../../store/global-id.js";
import { taskList } from "../../store/reads/filters.js";
import type { List } from "../../store/reads/lists.js";
import type { Seen } from "../../store/reads/tables.js";
import { isTerminal, TASK_MOVES } from "../../kernel/tasks/task-states.js";
import type * as rows from "../../kernel/rows.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { requireMember } from "../access/membership.js";
import { requireName } from "../access/names.js";
import { IsFilled, IsStorable } from "../arguments.js";
import {
  executeOnTask,
  freeAt,
  isConflict,
  OperatorArgs,
  requireCitableResult,
  ResultArgs,
} from "../commands.js";
import type { Context } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";
import { addressesOf, byId, found, loadTask } from "../lookups.js";
import { PeriodArgs } from "../period-args.js";
import { taskConnection } from "../task-connection.js";
import type { Connection } from "../types/connection.js";
import { TaskKind, TaskState } from "../types/enums.js";
import { NULLABLE } from "../types/scalars.js";
import { Task, TaskConnection } from "../types/task.js";

const RETRIES_AT_ONCE = 200;

@ArgsType()
class TaskListArgs extends PeriodArgs {
  @Field(() => String, NULLABLE) @IsStorable() role?: string | null;
  @Field(() => String, { ...NULLABLE, description: "`step`, or `WORKFLOW.step`." })
  @IsStorable()
  step?: string | null;
  @Field(() => [TaskKind], NULLABLE) kinds?: string[] | null;
  @Field(() => [TaskState], NULLABLE) states?: string[] | null;
  @Field(() => Boolean, NULLABLE) held?: boolean | null;
  @Field(() => String, NULLABLE) @IsStorable() assignee?: string | null;
  @Field(() => String, NULLABLE) @IsStorable() caseType?: string | null;
  @Field(() => [String], NULLABLE) @IsStorable() caseKey?: string[] | null;
  @Field(() => Boolean, NULLABLE) oldestFirst?: boolean | null;
  @Field(() => Boolean, { ...NULLABLE, description: "Open tasks that are past their `due`." })
  overdue?: boolean | null;
  @Field(() => Boolean, { ...NULLABLE, description: "The highest first, and then the oldest." })
  byPriority?: boolean | null;
  @Field(() => Boolean, {
    ...NULLABLE,
    description: "Only open tasks, the earliest `dueAt` first. With `byPriority`, among equals.",
  })
  byDue?: boolean | null;
  @Field(() => Boolean, { ...NULLABLE, description: "False gives the tasks that are free." })
  assigned?: boolean | null;
}

@ArgsType()
class AssignArgs {
  @Field(() => ID) id!: string;
  @Field(() => String, NULLABLE) @IsFilled() @IsStorable() assignee?: string | null;
}

@ArgsType()
class RetryAllArgs {
  @Field(() => String) @IsStorable() skill!: string;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

@Resolver()
export class TaskResolver {
  @Authorized("read", "role")
  @Query(() => Task, NULLABLE)
  async task(@Ctx() context: Context, @Arg("id", () => ID) id: string): Promise<Task | null> {
    const row = await byId(context, loadTask, id, "Task");
    return row && new Task(row);
  }

  @Authorized("read", "role")
  @Query(() => TaskConnection)
  tasks(@Ctx() context: Context, @Args(() => TaskListArgs) args: TaskListArgs): Connection<Task> {
    requireName(context.access, "role", args.role);
    requireName(context.access, "step", args.step);
    requireName(context.access, "case", args.caseType, ["caseType"]);
    const cases = args.caseKey && addressesOf(context.access, args.caseType, args.caseKey);
    const { release } = context.access;
    const named = release && args.step ? splitStep(release, args.step) : {};
    const [byPriority, byDue] = [args.byPriority ?? false, args.byDue ?? false];
    const tasks = taskList(Object.assign({}, args, named), cases);
    const oldestFirst = byPriority || byDue || (args.oldestFirst ?? false);
    const list = { ...(byDue ? openOnly(tasks) : tasks), byPriority, byDue, oldestFirst };
    return taskConnection(context, args, list, (row) => new Task(row));
  }

  @Authorized("operate", "role")
  @Mutation(() => Task, {
    description:
      "Gives a human task its result. With `operate`, also a held step, through a follow-up task.",
  })
  async finishTask(
    @Ctx() context: Context,
    @Arg("id", () => ID) id: string,
    @Args(() => ResultArgs) { result = null, evidence }: ResultArgs,
  ): Promise<Task> {
    const task = await namedTask(context, id);
    // What has ended is CONFLICT for an operator, as it is for the role's members.
    const isOperators = task.held || (!task.live && context.access.has("operate"));
    if (isOperators) context.access.require("operate");
    const guard = isOperators ? undefined : requireMember(context.access, task);
    await requireCitableResult(context, task, result, evidence);
    const command = {
      kind: "finishTask",
      taskId: task.id,
      result,
      evidence: evidence ?? [],
      unlessHeld: !isOperators,
      freeAt: freeAt(task),
    } as const;
    return new Task(await executeOnTask(context, task, command, guard));
  }

  @Authorized("operate", "role")
  @Mutation(() => Task, {
    description:
      "Says who is on a review or a human task; null gives it back. Only a supervisor or an operator can take it from someone else.",
  })
  async assignTask(
    @Ctx() context: Context,
    @Args(() => AssignArgs) { id, assignee = null }: AssignArgs,
  ): Promise<Task> {
    const task = await namedTask(context, id);
    const { access } = context;
    const guard = access.has("operate") ? undefined : requireMember(access, task);
    const overrides = access.has("operate") || access.supervised.includes(task.role);
    // The name goes into an index, which takes no long entry.
    if (Buffer.byteLength(assignee ?? "") > context.limits.keyBytes) {
      throw limitExceeded(context.limits, "keyBytes", "bytes in `assignee`");
    }
    const command = {
      kind: "assignTask",
      taskId: task.id,
      assignee,
      overrides,
      freeAt: freeAt(task),
    } as const;
    return new Task(await executeOnTask(context, task, command, guard));
  }

  @Authorized("operate")
  @Mutation(() => Task, { description: "Gives the follow-up of a held task." })
  async retryTask(
    @Ctx() context: Context,
    @Args(() => OperatorArgs) { id, reason }: OperatorArgs,
  ): Promise<Task> {
    return new Task(await retry(context, await namedTask(context, id), reason));
  }

  @Authorized("operate")
  @Mutation(() => Int, { description: "Retries every held task of a skill, and says how many." })
  async retryTasks(
    @Ctx() context: Context,
    @Args(() => RetryAllArgs) { skill, reason }: RetryAllArgs,
  ): Promise<number> {
    const { store, access } = context;
    const known = access.release ? namesEverOf(access.release, "skill") : [];
    if (!known.includes(skill)) {
      throw new Refusal("NOT_FOUND", `there is no such skill${didYouMean(skill, known)}`, [
        "skill",
      ]);
    }
    // Newest first, so that a follow-up which fails at once is not met again.
    const held = taskList({ held: true, skill });
    const retryIfHeld = (task: Seen<"tasks">) =>
      retry(context, task, reason).then(
        () => true,
        (error: unknown) => (isConflict(error) ? false : Promise.reject(error)),
      );
    let retried = 0;
    let after: RowKey | null = null;
    do {
      const tasks: Seen<"tasks">[] = await store.readList(
        access,
        held,
        { after, limit: RETRIES_AT_ONCE },
        { withValues: false, size: "any" },
      );
      retried += (await Promise.all(tasks.map(retryIfHeld))).filter(Boolean).length;
      after = tasks[RETRIES_AT_ONCE - 1] ?? null;
    } while (after);
    return retried;
  }

  @Authorized("operate")
  @Mutation(() => Task, { description: "The task's step is then held." })
  async cancelTask(
    @Ctx() context: Context,
    @Args(() => OperatorArgs) { id, reason }: OperatorArgs,
  ): Promise<Task> {
    const task = await namedTask(context, id);
    return new Task(
      await executeOnTask(context, task, { kind: "cancelTask", taskId: task.id, reason }),
    );
  }
}

/** It is said twice, since one index has the state and another lacks the tasks that have ended. */
function openOnly({ among, where = [], ...list }: List<"tasks">): List<"tasks"> {
  const states = (among.state ?? Object.keys(TASK_MOVES)) as rows.TaskState[];
  const state = states.filter((it) => !isTerminal(it));
  return { ...list, among: { ...among, state }, where: [...where, () => "r.ended_at isnull"] };
}

/** A review's id names its task too. */
async function namedTask(context: Context, id: string): Promise<Seen<"tasks">> {
  return found(await byId(context, loadTask, id, "Task", "Review"), "task");
}

function retry(context: Context, task: Seen<"tasks">, reason: string): Promise<Seen<"tasks">> {
  return executeOnTask(context, task, { kind: "retryTask", taskId: task.id, reason });
}
