import { Args, ArgsType, Authorized, Ctx, Field, ID, Mutation, Resolver } from "type-graphql";
import type { RewindHistory } from "../../kernel/commands.js";
import { redirectedId } from "../../kernel/commands/redirect.js";
import type { Seen } from "../../store/reads/tables.js";
import { msToInstant } from "../../values/instant.js";
import { Refusal } from "../../values/refusal.js";
import { IsFilled, IsStorable } from "../arguments.js";
import { execute, executeOnTask, OperatorArgs, requireCitableResult } from "../commands.js";
import type { Context } from "../context.js";
import {
  addressOf,
  byId,
  found,
  loadCaseAt,
  loadDispatch,
  loadTask,
  loadWorkflow,
} from "../lookups.js";
import { Dispatch } from "../types/dispatch.js";
import { WorkflowInstance } from "../types/instance.js";
import { Rewind } from "../types/rewind.js";
import { DateTime, Json, NULLABLE } from "../types/scalars.js";
import { Task } from "../types/task.js";

/** How often a rewind reads the history again, if the instance has moved since. */
const REWIND_TRIES = 8;

@ArgsType()
class StepArgs {
  @Field(() => ID) taskId!: string;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

@ArgsType()
class MoveTimerArgs extends StepArgs {
  @Field(() => DateTime) to!: Date;
}

@ArgsType()
class SkipStepArgs extends StepArgs {
  @Field(() => Json, NULLABLE) result?: unknown;
}

@ArgsType()
class RewindArgs extends OperatorArgs {
  @Field(() => String) @IsStorable() toStep!: string;
  @Field(() => Boolean, { ...NULLABLE, defaultValue: false }) dryRun?: boolean | null;
}

@ArgsType()
class RedirectArgs extends OperatorArgs {
  @Field(() => [String]) key!: string[];
}

@Resolver()
export class RepairResolver {
  @Authorized("operate")
  @Mutation(() => Task, {
    description:
      "Moves a sleep or a step's `after`, which then follows facts no more, even after a migration.",
  })
  async moveTimer(
    @Ctx() context: Context,
    @Args(() => MoveTimerArgs) { taskId, to, reason }: MoveTimerArgs,
  ): Promise<Task> {
    const task = await openTask(context, taskId);
    const command = { kind: "moveTimer", taskId: task.id, to: to.getTime(), reason } as const;
    return new Task(await executeOnTask(context, task, command));
  }

  @Authorized("operate")
  @Mutation(() => Task, {
    description: "Ends an open step of any kind with this result, which is validated.",
  })
  async skipStep(
    @Ctx() context: Context,
    @Args(() => SkipStepArgs) { taskId, result = null, reason }: SkipStepArgs,
  ): Promise<Task> {
    const task = await openTask(context, taskId);
    await requireCitableResult(context, task, result);
    const command = { kind: "skipStep", taskId: task.id, result, reason } as const;
    return new Task(await executeOnTask(context, task, command));
  }

  @Authorized("operate")
  @Mutation(() => Rewind, {
    description:
      "Cancels what is open, undoes what succeeded from that step on, and opens it again.",
  })
  async rewindWorkflow(
    @Ctx() context: Context,
    @Args(() => RewindArgs) { id, toStep, reason, dryRun }: RewindArgs,
  ): Promise<Rewind> {
    const row = found(
      await byId(context, loadWorkflow, id, "WorkflowInstance"),
      "workflow instance",
    );
    requireLive("workflow instance", row);
    const plan = await rewind(context, row, { toStep, reason, dryRun: dryRun ?? false });
    const now = found(await loadWorkflow(context, row), "workflow instance");
    return { ...plan, dryRun: dryRun ?? false, workflowInstance: new WorkflowInstance(now) };
  }

  @Authorized("operate")
  @Mutation(() => Dispatch, {
    description: "Gives a message that was AMBIGUOUS or matched nothing to this case.",
  })
  async redirectMessage(
    @Ctx() context: Context,
    @Args(() => RedirectArgs) { id, key, reason }: RedirectArgs,
  ): Promise<Dispatch> {
    const { access, store } = context;
    const row = found(await byId(context, loadDispatch, id, "Dispatch"), "message");
    const type = access.release?.linked.find("message", row.message ?? "")?.caseType;
    if (type === undefined) {
      const why =
        row.message === null
          ? "this is a post, and not a message"
          : `${row.message} has been removed`;
      throw new Refusal("BAD_USER_INPUT", `id: ${why}`, ["id"]);
    }
    const to = addressOf(access, type, key);
    const target = found(await loadCaseAt(context, to), `${type} case`);
    await execute(context, row.address, {
      kind: "redirectMessage",
      messageId: row.messageId,
      to,
      reason,
    });
    const taken = await store.readHeldOnce(access, [redirectedId(row.address, row)]);
    if (!taken)
      throw new Refusal("UNAVAILABLE", "The message is redirected, but has not arrived yet");
    if (taken.caseId !== target.id)
      throw new Refusal("CONFLICT", "Another case has just taken the message");
    return new Dispatch(taken.caseId, taken);
  }
}

/** A first dry run says which tasks are taken back, and so whose messages must be read. */
async function rewind(
  context: Context,
  row: Seen<"workflows">,
  { toStep, reason, dryRun }: { toStep: string; reason: string; dryRun: boolean },
) {
  const { store, limits } = context;
  const { tenant } = context.access;
  const run = async (history: RewindHistory, dryRun: boolean) => {
    const command = {
      kind: "rewind",
      workflowId: row.id,
      toStep,
      history,
      dryRun,
      reason,
    } as const;
    return (await execute(context, row.address, command)).rewind!;
  };
  for (let tries = 0; tries < REWIND_TRIES; tries++) {
    const past = await store.readPastTasks(tenant, row);
    const { taskIds } = await run({ ...past, messages: [] }, true);
    const messages = await store.readTakenMessages(tenant, row.caseId, taskIds, limits.keptBytes);
    const plan = await run({ ...past, messages }, dryRun);
    if (dryRun || !plan.isStale) return plan;
  }
  throw new Refusal("CONFLICT", "The instance keeps moving; pause it, and then rewind it");
}

/** A review's id names its task too. */
async function openTask(context: Context, id: string): Promise<Seen<"tasks">> {
  const task = found(await byId(context, loadTask, id, "Task", "Review"), "task");
  requireLive("task", task);
  return task;
}

/** The kernel would refuse it too, but no longer knows what happened. */
function requireLive(noun: string, { live, state, endedAt }: Seen<"tasks" | "workflows">): void {
  if (live) return;
  throw new Refusal(
    "CONFLICT",
    `The ${noun} has already ended, as ${state} at ${msToInstant(endedAt!)}`,
  );
}
