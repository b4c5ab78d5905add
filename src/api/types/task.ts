import { GRAPHQL_MAX_INT, GRAPHQL_MIN_INT } from "graphql";
import { Ctx, Extensions, Field, ID, Int, ObjectType } from "type-graphql";
import { hashOfValue } from "../../kernel/state/digest.js";
import { resultTypeOf } from "../../kernel/tasks/result.js";
import { globalId, type RowKey } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import type { Value } from "../../values/value.js";
import { takenOverInput, takenOverKeys, takenOverResult } from "../access/taken-over.js";
import { READS_ROW_VALUES } from "../answers/asked-values.js";
import type { Context } from "../context.js";
import { seenAmong } from "../evidence/citations.js";
import { Evidence, loadEvidence } from "../evidence/evidence-type.js";
import { formSchema } from "../form-schema.js";
import {
  found,
  loadCaseWithFacts,
  loadDelivery,
  loadTask,
  loadWorkflow,
  releaseOf,
} from "../lookups.js";
import { childrenIn } from "../paging.js";
import { Case } from "./case.js";
import { connectionType } from "./connection.js";
import { Delivery } from "./delivery.js";
import { TaskKind, TaskState } from "./enums.js";
import { Execution } from "./execution.js";
import { WorkflowInstance } from "./instance.js";
import { Node } from "./node.js";
import { Review } from "./review.js";
import { DateTime, Json, NULLABLE, timeOfId } from "./scalars.js";

const tasksOf = childrenIn("tasks");

/** How many of a workflow's tasks are searched for a value that a later one was given. */
const EARLIER_TASKS = 100;

@ObjectType({ implements: Node })
export class Task {
  constructor(readonly row: Seen<"tasks">) {}

  static async load(context: Context, key: RowKey): Promise<Task | null> {
    const row = await loadTask(context, key);
    return row && new Task(row);
  }

  @Field(() => ID) get id(): string {
    return globalId("Task", this.row.caseId, this.row.id);
  }
  @Field(() => String) get step(): string {
    return this.row.step;
  }
  @Field(() => Int, { description: "Changes when the step's own definition does." })
  get stepVersion(): number {
    return this.row.detail.stepVersion;
  }
  @Field(() => [String], {
    description: "The keys of the `each` branches and `repeat` rounds around it, outermost first.",
  })
  branch(@Ctx() context: Context): readonly string[] | Promise<readonly string[]> {
    const keys = this.row.detail.branch ?? [];
    if (this.row.isWhole) return keys;
    return this.knownValues(context).then((known) => takenOverKeys(keys, known));
  }
  @Field(() => TaskKind) get kind(): string {
    return this.row.kind;
  }
  @Field(() => String, NULLABLE) get skill(): string | null {
    return this.row.skill;
  }
  @Field(() => Int, NULLABLE) get skillVersion(): number | undefined {
    return this.row.detail.skillVersion;
  }
  @Field(() => TaskState) get state(): string {
    return this.row.state;
  }
  @Field(() => [TaskState]) get history(): readonly string[] {
    return this.row.detail.history;
  }
  @Field(() => Boolean, { description: "Its step waits for an operator." })
  get held(): boolean {
    return this.row.held;
  }
  @Field(() => String, NULLABLE) get assignee(): string | null {
    return this.row.assignee;
  }
  @Field(() => Json, NULLABLE) input(@Ctx() context: Context): Value | Promise<Value> {
    return this.row.isWhole ? this.row.input : this.takenOverInput(context);
  }
  @Field(() => Json, NULLABLE) get result(): Value {
    return this.row.isWhole ? this.row.result : takenOverResult(this.row);
  }
  @Field(() => String, NULLABLE) get error(): string | undefined {
    return this.row.isWhole ? this.row.detail.error : undefined;
  }
  @Field(() => String, NULLABLE) get waitToken(): string | undefined {
    return this.row.detail.waitToken;
  }
  @Field(() => DateTime, NULLABLE) get dueAt(): number | undefined {
    return this.row.detail.dueAt;
  }
  @Field(() => Boolean, { description: "Its step's `due` has passed, or had when it ended." })
  get overdue(): boolean {
    return this.row.detail.overdue ?? false;
  }
  @Field(() => Int, { description: "Higher goes first. One beyond 32 bits shows as the nearest." })
  get priority(): number {
    return Math.min(Math.max(this.row.detail.priority ?? 0, GRAPHQL_MIN_INT), GRAPHQL_MAX_INT);
  }

  @Field(() => Review, NULLABLE) get review(): Review | null {
    return Review.of(this.row);
  }
  @Field(() => DateTime) get createdAt(): number {
    return timeOfId(this.row.id);
  }
  @Field(() => DateTime, NULLABLE) get endedAt(): number | null {
    return this.row.endedAt;
  }

  @Field(() => ID, NULLABLE) get parentTaskId(): string | null {
    const { caseId, detail } = this.row;
    return detail.parentTaskId === undefined ? null : globalId("Task", caseId, detail.parentTaskId);
  }

  @Field(() => Json, {
    ...NULLABLE,
    description: "JSON Schema, from which a client can build a form.",
  })
  async resultSchema(@Ctx() context: Context): Promise<Value> {
    const release = await releaseOf(context, this.row.release);
    const type = resultTypeOf(release, this.row);
    return type ? formSchema(context, release, type) : null;
  }

  @Field(() => [Execution])
  @Extensions(READS_ROW_VALUES)
  executions(@Ctx() { access }: Context): readonly Execution[] {
    const { input, result, detail, isWhole } = this.row;
    if (!isWhole) return [];
    return (detail.executions ?? []).map((it) => ({
      ...it,
      inputHash: it.inputHash ?? hashOfValue(input),
      outputHash: it.state === "SUCCEEDED" ? hashOfValue(result) : undefined,
      // The reason for a cancellation comes from outside the workflow, and may quote any fact.
      error: it.state === "CANCELLED" && !access.readsAll ? undefined : it.error,
    }));
  }

  @Field(() => [Evidence])
  async evidence(@Ctx() context: Context): Promise<Evidence[]> {
    const { isWhole, detail } = this.row;
    const cited = detail.evidence ?? [];
    return loadEvidence(context, isWhole ? cited : await seenAmong(context, cited));
  }

  @Field(() => Delivery, NULLABLE)
  async delivery(@Ctx() context: Context): Promise<Delivery | null> {
    const { caseId, detail } = this.row;
    if (detail.deliveryId === undefined) return null;
    const row = await loadDelivery(context, { caseId, id: detail.deliveryId });
    return row && new Delivery(row);
  }

  @Field(() => WorkflowInstance)
  async workflowInstance(@Ctx() context: Context): Promise<WorkflowInstance> {
    // A worker is given the tasks that it holds, and nothing around them.
    context.access.require("read", "role");
    const row = await loadWorkflow(context, { caseId: this.row.caseId, id: this.row.workflowId });
    return new WorkflowInstance(found(row, "workflow instance"));
  }

  private async takenOverInput(context: Context): Promise<Value> {
    const release = await releaseOf(context, this.row.release);
    return takenOverInput(release, this.row, await this.knownValues(context));
  }

  /** The present facts that the caller reads, and the results that they see in this workflow. */
  private async knownValues(context: Context): Promise<Value> {
    const { caseId, workflowId: id } = this.row;
    const [subject, tasks] = await Promise.all([
      loadCaseWithFacts(context, caseId).then((row) => row && new Case(row)),
      tasksOf(context, { caseId, id }).read({ after: null, limit: EARLIER_TASKS }),
    ]);
    return [subject?.facts(context) ?? null, ...tasks.map((task) => new Task(task).result)];
  }
}

export const TaskConnection = connectionType("Task", () => Task);
