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
import type { Command } from "../../kernel/commands.js";
import type { Id } from "../../kernel/rows.js";
import { parseGlobalId } from "../../store/global-id.js";
import { processList } from "../../store/reads/filters.js";
import { requireName } from "../access/names.js";
import { IsStorable } from "../arguments.js";
import { execute, OperatorArgs } from "../commands.js";
import type { Context } from "../context.js";
import { byId, found, loadProcess, loadWorkflow, routersOf } from "../lookups.js";
import { listConnection, PageArgs } from "../paging.js";
import type { Connection } from "../types/connection.js";
import { InstanceState } from "../types/enums.js";
import { ProcessInstance, ProcessInstanceConnection, WorkflowInstance } from "../types/instance.js";
import { DateTime, NULLABLE } from "../types/scalars.js";

@ArgsType()
class ProcessListArgs extends PageArgs {
  @Field(() => String, NULLABLE) @IsStorable() process?: string | null;
  @Field(() => [InstanceState], NULLABLE) states?: string[] | null;
  @Field(() => Int, NULLABLE) releaseNumber?: number | null;
  @Field(() => DateTime, NULLABLE) startedAfter?: Date | null;
  @Field(() => DateTime, NULLABLE) startedBefore?: Date | null;
}

@Resolver()
export class InstanceResolver {
  @Authorized("read", "role")
  @Query(() => ProcessInstance, NULLABLE)
  async processInstance(
    @Ctx() context: Context,
    @Arg("id", () => ID) id: string,
  ): Promise<ProcessInstance | null> {
    const row = await byId(context, loadProcess, id, "ProcessInstance");
    return row && new ProcessInstance(row);
  }

  @Authorized("read", "role")
  @Query(() => ProcessInstanceConnection)
  processInstances(
    @Ctx() context: Context,
    @Args(() => ProcessListArgs) args: ProcessListArgs,
  ): Connection<ProcessInstance> {
    requireName(context.access, "process", args.process);
    const list = processList(args, routersOf(context));
    return listConnection(context, args, list, (row) => new ProcessInstance(row));
  }

  @Authorized("operate")
  @Mutation(() => WorkflowInstance)
  async cancelWorkflow(
    @Ctx() context: Context,
    @Args(() => OperatorArgs) { id, reason }: OperatorArgs,
  ): Promise<WorkflowInstance> {
    const row = found(
      await byId(context, loadWorkflow, id, "WorkflowInstance"),
      "workflow instance",
    );
    await execute(context, row.address, { kind: "cancelWorkflow", workflowId: row.id, reason });
    return new WorkflowInstance(found(await loadWorkflow(context, row), "workflow instance"));
  }

  @Authorized("operate")
  @Mutation(() => ProcessInstance, { description: "`force` skips what is left to undo." })
  cancelProcess(
    @Ctx() context: Context,
    @Args(() => OperatorArgs) { id, reason }: OperatorArgs,
    @Arg("force", () => Boolean, { ...NULLABLE, defaultValue: false }) force: boolean | null,
  ): Promise<ProcessInstance> {
    return executeOnProcess(context, id, (processId) => ({
      kind: "cancelProcess",
      processId,
      force: force ?? false,
      reason,
    }));
  }

  @Authorized("operate")
  @Mutation(() => ProcessInstance, {
    description:
      "Tries again what holds the instance apart from tasks: a failed workflow, or an expression.",
  })
  resumeProcess(
    @Ctx() context: Context,
    @Args(() => OperatorArgs) { id, reason }: OperatorArgs,
  ): Promise<ProcessInstance> {
    return executeOnProcess(context, id, (processId) => ({
      kind: "resumeProcess",
      processId,
      reason,
    }));
  }

  @Authorized("operate")
  @Mutation(() => ProcessInstance, {
    description:
      "Ends the holds of failed workflows and rules, and tries nothing again. `alerts` picks some of `onResume`.",
  })
  dismissFailures(
    @Ctx() context: Context,
    @Args(() => OperatorArgs) { id, reason }: OperatorArgs,
    @Arg("alerts", () => [ID], NULLABLE) alerts?: string[] | null,
  ): Promise<ProcessInstance> {
    const alertIds = alerts?.map((alert) => found(parseGlobalId(alert), "alert").id);
    return executeOnProcess(context, id, (processId) => ({
      kind: "dismissFailures",
      processId,
      alertIds,
      reason,
    }));
  }
}

async function executeOnProcess(
  context: Context,
  id: string,
  command: (processId: Id) => Command,
): Promise<ProcessInstance> {
  const row = found(await byId(context, loadProcess, id, "ProcessInstance"), "process instance");
  await execute(context, row.address, command(row.id));
  return new ProcessInstance(found(await loadProcess(context, row), "process instance"));
}
