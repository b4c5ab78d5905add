import { Ctx, FieldResolver, Resolver, Root } from "type-graphql";
import type { DoNode } from "../../ir/node.js";
import { planOf } from "../../kernel/paths/plan.js";
import type { Context } from "../context.js";
import { releaseOf } from "../lookups.js";
import { ProcessInstance } from "../types/instance.js";
import { Task } from "../types/task.js";

/* With these, a client can leave out an action that would be refused. The kernel still decides. */

@Resolver(() => ProcessInstance)
export class InstanceObstacleResolver {
  @FieldResolver(() => Boolean, {
    description:
      "Whether the caller's `resumeProcess` has something to try again. Held tasks need `retryTask`.",
  })
  async resumable(
    @Ctx() { store, access }: Context,
    @Root() { row }: ProcessInstance,
  ): Promise<boolean> {
    if (row.state !== "HELD" || !access.has("operate")) return false;
    const causes = await store.readHoldCauses(access.tenant, row);
    return causes.some((cause) => cause !== "task" && cause !== "worker");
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
    description: "It has been cancelled, and its attempt is awaited so that it can be undone.",
  })
  cancelling(@Root() { row }: Task): boolean {
    return row.endedAt === null && row.detail.doomed !== undefined;
  }
}
