import { Args, Ctx, Field, ID, Int, ObjectType } from "type-graphql";
import { globalId } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import type { Value } from "../../values/value.js";
import type { Context } from "../context.js";
import { found, loadProcess } from "../lookups.js";
import { childrenIn, InnerPageArgs, keysetConnection } from "../paging.js";
import { Case } from "./case.js";
import { connectionType, type Connection } from "./connection.js";
import { InstanceState } from "./enums.js";
import { Node } from "./node.js";
import { DateTime, Json, NULLABLE } from "./scalars.js";
import { Task, TaskConnection } from "./task.js";

const workflowsOf = childrenIn("workflows");
const tasksOf = childrenIn("tasks");

@ObjectType({ implements: Node })
export class ProcessInstance {
  constructor(readonly row: Seen<"processes">) {}

  @Field(() => ID) get id(): string {
    return globalId("ProcessInstance", this.row.caseId, this.row.id);
  }
  @Field(() => String) get process(): string {
    return this.row.process;
  }
  @Field(() => Int) get processVersion(): number {
    return this.row.processVersion;
  }
  @Field(() => Int) get releaseNumber(): number {
    return this.row.release;
  }
  @Field(() => Int, { description: "Changes with every transition of this instance." })
  get version(): number {
    return this.row.version;
  }
  @Field(() => InstanceState) get state(): string {
    return this.row.state;
  }
  @Field(() => Boolean, { description: "It starts no attempt or send, and its timers wait." })
  get paused(): boolean {
    return this.row.live && this.row.paused !== null;
  }
  @Field(() => DateTime) get startedAt(): number {
    return this.row.startedAt;
  }
  @Field(() => DateTime, NULLABLE) get endedAt(): number | null {
    return this.row.endedAt;
  }

  @Field(() => String, { ...NULLABLE, description: "It may quote any fact, so it needs `read`." })
  reason(@Ctx() { access }: Context): string | null {
    return access.readsAll ? this.row.reason : null;
  }

  @Field(() => Case)
  async case(@Ctx() context: Context): Promise<Case> {
    return found(await Case.load(context, this.row.caseId), "case");
  }

  @Field(() => WorkflowInstanceConnection, { description: "Oldest first." })
  workflowInstances(
    @Ctx() context: Context,
    @Args(() => InnerPageArgs) page: InnerPageArgs,
  ): Connection<WorkflowInstance> {
    const source = workflowsOf(context, this.row);
    return keysetConnection(context, page, source, (row) => new WorkflowInstance(row));
  }
}

@ObjectType({ implements: Node })
export class WorkflowInstance {
  constructor(readonly row: Seen<"workflows">) {}

  @Field(() => ID) get id(): string {
    return globalId("WorkflowInstance", this.row.caseId, this.row.id);
  }
  @Field(() => String) get workflow(): string {
    return this.row.workflow;
  }
  @Field(() => Int) get workflowVersion(): number {
    return this.row.workflowVersion;
  }
  @Field(() => Int) get releaseNumber(): number {
    return this.row.release;
  }
  @Field(() => String) get role(): string {
    return this.row.role;
  }
  @Field(() => Int) get roleVersion(): number {
    return this.row.roleVersion;
  }
  @Field(() => InstanceState) get state(): string {
    return this.row.state;
  }
  @Field(() => String, NULLABLE) get outcome(): string | null {
    return this.row.outcome;
  }
  @Field(() => DateTime) get startedAt(): number {
    return this.row.startedAt;
  }
  @Field(() => DateTime, NULLABLE) get endedAt(): number | null {
    return this.row.endedAt;
  }

  @Field(() => Json, {
    ...NULLABLE,
    description:
      "Null for the members of other roles, and if it ran partly in another party's time.",
  })
  get output(): Value {
    return this.row.isWhole ? this.row.output : null;
  }

  @Field(() => String, { ...NULLABLE, description: "Its own role sees why it failed." })
  reason(@Ctx() { access }: Context): string | null {
    const { isWhole, state, reason } = this.row;
    // The reason for a cancellation comes from outside the workflow, and may quote any fact.
    const isOwn = state === "FAILED" && isWhole;
    return access.readsAll || isOwn ? reason : null;
  }

  @Field(() => ProcessInstance)
  async processInstance(@Ctx() context: Context): Promise<ProcessInstance> {
    const row = await loadProcess(context, { caseId: this.row.caseId, id: this.row.processId });
    return new ProcessInstance(found(row, "process instance"));
  }

  @Field(() => TaskConnection, { description: "Oldest first." })
  tasks(@Ctx() context: Context, @Args(() => InnerPageArgs) page: InnerPageArgs): Connection<Task> {
    return keysetConnection(context, page, tasksOf(context, this.row), (row) => new Task(row));
  }
}

export const ProcessInstanceConnection = connectionType("ProcessInstance", () => ProcessInstance);
const WorkflowInstanceConnection = connectionType("WorkflowInstance", () => WorkflowInstance);
