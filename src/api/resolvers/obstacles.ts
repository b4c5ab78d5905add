import { Ctx, Field, FieldResolver, ObjectType, Resolver, Root } from "type-graphql";
import type { DoNode } from "../../ir/node.js";
import { planOf } from "../../kernel/paths/plan.js";
import { dismissible } from "../../kernel/process/resume.js";
import { ALERT_STEP } from "../../kernel/transition/send-alert.js";
import type { Seen } from "../../store/reads/tables.js";
import type { Context } from "../context.js";
import { loadAlert, loadWorkflow, releaseOf } from "../lookups.js";
import { Alert } from "../types/alert.js";
import { ProcessInstance, WorkflowInstance } from "../types/instance.js";
import { NULLABLE } from "../types/scalars.js";
import { Task } from "../types/task.js";

/* With these, a client can leave out an action that would be refused. The kernel still decides. */

const MOST_RETRIES = 500;

@ObjectType({
  simpleResolvers: true,
  description: "With neither a workflow nor a rule, a workflow goes on from where it stands.",
})
class Retry {
  @Field(() => String, {
    ...NULLABLE,
    description: "It has failed, and would start again from its beginning.",
  })
  workflow!: string | null;
  @Field(() => String, { ...NULLABLE, description: "It would be tried again." }) rule!:
    string | null;
  @Field(() => Alert, { ...NULLABLE, description: "It says what went wrong." })
  alert!: Alert | null;
  @Field(() => Boolean, { description: "Whether `dismissFailures` can end it instead." })
  dismissible!: boolean;
}

@Resolver(() => ProcessInstance)
export class InstanceObstacleResolver {
  @FieldResolver(() => Boolean, {
    description: "Whether the caller's `cancelProcess` would be taken without `force`.",
  })
  cancellable(@Ctx() context: Context, @Root() { row }: ProcessInstance): Promise<boolean> {
    return mayCancel(context, "processes", row);
  }

  @FieldResolver(() => Boolean, {
    description:
      "Whether the caller's `resumeProcess` has something to try again. Held tasks need `retryTask`.",
  })
  async resumable(
    @Ctx() { store, access }: Context,
    @Root() { row }: ProcessInstance,
  ): Promise<boolean> {
    if (row.state !== "HELD" || !access.has("operate")) return false;
    const holds = await store.readHolds(access.tenant, row);
    return holds.some(({ cause }) => cause.on !== "task" && cause.on !== "worker");
  }

  @FieldResolver(() => [Retry], {
    description: "What the caller's `resumeProcess` would try again, oldest first.",
  })
  async onResume(@Ctx() context: Context, @Root() { row }: ProcessInstance): Promise<Retry[]> {
    const { store, access } = context;
    if (row.state !== "HELD" || !access.has("operate")) return [];
    const definition = (await releaseOf(context, row.release)).linked.find("process", row.process);
    const holds = await store.readHolds(access.tenant, row);
    const retries = holds.filter(({ cause }) => cause.on !== "task" && cause.on !== "worker");
    return Promise.all(
      retries.slice(0, MOST_RETRIES).map(async ({ alertId, cause }) => {
        const alert = await loadAlert(context, { caseId: row.caseId, id: alertId });
        return {
          workflow: cause.on === "workflow" ? cause.workflow : null,
          rule: cause.on === "rule" ? cause.rule : null,
          alert: alert && new Alert(alert),
          dismissible: dismissible(cause, definition) !== undefined,
        };
      }),
    );
  }
}

async function mayCancel(
  { store, access }: Context,
  table: "processes" | "workflows",
  row: Seen<typeof table>,
): Promise<boolean> {
  if (!row.live || !access.has("operate")) return false;
  if (row.state === "RUNNING") return true;
  const ending = await store.readEnding(access.tenant, table, row);
  return ending !== undefined && (!ending.isDecided || ending.hasWorkLeft);
}

@Resolver(() => WorkflowInstance)
export class WorkflowObstacleResolver {
  @FieldResolver(() => Boolean, {
    description: "Whether the caller's `cancelWorkflow` would be taken.",
  })
  cancellable(@Ctx() context: Context, @Root() { row }: WorkflowInstance): Promise<boolean> {
    return mayCancel(context, "workflows", row);
  }
}

@Resolver(() => Task)
export class TaskObstacleResolver {
  @FieldResolver(() => Boolean, {
    description: "It is an open review `by other than` a step that the caller did.",
  })
  async needsSomeoneElse(@Ctx() context: Context, @Root() { row }: Task): Promise<boolean> {
    if (row.state !== "WAITING_REVIEW") return false;
    const { store, access } = context;
    const plan = planOf(await releaseOf(context, row.release), row.detail.workflow);
    const action = (plan.steps.get(row.step)?.at as DoNode | undefined)?.action;
    if (action?.kind !== "review" || action.otherThan.length === 0) return false;
    return (await store.readActors(access.tenant, row, action.otherThan)).includes(access.subject);
  }

  @FieldResolver(() => Boolean, {
    description: "It is open, and has a sleep or an `after` around it that `moveTimer` can move.",
  })
  async hasTimer(@Ctx() context: Context, @Root() { row }: Task): Promise<boolean> {
    if (!row.live || row.detail.undoId !== undefined || row.detail.doomed) return false;
    const { steps } = planOf(await releaseOf(context, row.release), row.detail.workflow);
    const within = steps.get(row.step)?.within ?? [];
    const around = within.slice(within.findLastIndex((it) => it.endsWith("/reminder")) + 1);
    const hasAfter = (name: string) => {
      const step = steps.get(name)?.at;
      return step && "timers" in step && step.timers.some(({ kind }) => kind === "after");
    };
    return row.kind === "SLEEP" || [row.step, ...around].some(hasAfter);
  }

  @FieldResolver(() => Boolean, {
    description: "It is a step of a workflow that is not ending. A dry run of a rewind says more.",
  })
  async rewindable(@Ctx() context: Context, @Root() { row }: Task): Promise<boolean> {
    if (
      row.detail.undoId !== undefined ||
      row.step === ALERT_STEP ||
      !context.access.has("operate")
    )
      return false;
    const workflow = await loadWorkflow(context, { caseId: row.caseId, id: row.workflowId });
    if (workflow?.state !== "HELD") return workflow?.state === "RUNNING";
    const ending = await context.store.readEnding(context.access.tenant, "workflows", workflow);
    return ending?.isDecided === false;
  }

  @FieldResolver(() => Boolean, {
    description: "It has been cancelled, and its attempt is awaited so that it can be undone.",
  })
  cancelling(@Root() { row }: Task): boolean {
    return row.endedAt === null && row.detail.doomed !== undefined;
  }
}
