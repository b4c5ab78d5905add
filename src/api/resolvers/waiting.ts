import { Ctx, Field, FieldResolver, ID, ObjectType, Resolver, Root } from "type-graphql";
import type { ExpectationKind as Kind } from "../../kernel/explain/expectations.js";
import type { Id } from "../../kernel/rows.js";
import type { TaskSight, WaitingInstance } from "../../runtime/explain.js";
import { globalId } from "../../store/global-id.js";
import type { Seen } from "../../store/reads/tables.js";
import { batched } from "../batched.js";
import type { Context } from "../context.js";
import { loadAlert, loadDelivery, loadTask, loadWorkflow } from "../lookups.js";
import { counted } from "../paging.js";
import { Alert } from "../types/alert.js";
import { Case } from "../types/case.js";
import { Delivery } from "../types/delivery.js";
import { ProcessInstance } from "../types/instance.js";
import { DateTime, enumOf, NULLABLE } from "../types/scalars.js";

const MOST_TROUBLE = 50;

const ExpectationKind = enumOf<Kind>(
  "ExpectationKind",
  { OPERATOR: true, STEP: true, CONDITION: true, TIME: true, MESSAGE: true, OUTCOME: true },
  "The last four are what a rule waits for.",
);

@ObjectType({
  simpleResolvers: true,
  description:
    "An open step, or a rule that has yet to fire, with the values that stand in its way.",
})
class Expectation {
  @Field(() => ExpectationKind) kind!: Kind;
  @Field(() => String) text!: string;
  @Field(() => String, NULLABLE) workflow?: string | undefined;
  @Field(() => String, NULLABLE) step?: string | undefined;
  @Field(() => ID, NULLABLE) taskId?: string | undefined;
  @Field(() => String, NULLABLE) rule?: string;
  @Field(() => DateTime, NULLABLE) dueAt?: number | undefined;
}

const explain = batched((instances: readonly WaitingInstance[], { store }, { tenant }) =>
  store.explainWaiting(tenant, instances),
);

@Resolver(() => ProcessInstance)
export class WaitingResolver {
  @FieldResolver(() => [Expectation], {
    description: "Without the grant `read`, only the open steps of the caller's own roles.",
  })
  async waitingFor(
    @Ctx() context: Context,
    @Root() { row }: ProcessInstance,
  ): Promise<Expectation[]> {
    if (!row.live) return [];
    const sight = context.access.readsAll ? undefined : sightOf(context, row);
    const expectations = await explain(context, { address: row.address, id: row.id, sight });
    return counted(context, expectations).map(({ task, ...rest }) => ({
      ...rest,
      workflow: task?.detail.workflow,
      step: task?.step,
      taskId: task && globalId("Task", row.caseId, task.id),
    }));
  }
}

function sightOf(context: Context, { caseId, address, roles }: Seen<"processes">): TaskSight {
  const held = context.access.memberships.filter(
    ({ role, caseType }) => caseType === address.type && roles.includes(role),
  );
  const facts = held.flatMap(({ reads }) => reads);
  return async ({ id, workflowId, role }, present) => {
    const membership = held.find((it) => it.role === role);
    // The case may have passed to another party since its instance was read.
    const stillHeld = context.access.rolesOn(address.type, present);
    if (!membership || !held.every((it) => stillHeld.includes(it.role))) return undefined;
    const [task, workflow] = await Promise.all([
      loadTask(context, { caseId, id }),
      loadWorkflow(context, { caseId, id: workflowId }),
    ]);
    if (!task) return undefined;
    const isWhole = task.isWhole && workflow?.isWhole === true;
    return { facts, isScoped: membership.scope !== null, isWhole, assignee: task.assignee };
  };
}

const troubleIn = (table: "alerts" | "deliveries") =>
  batched((caseIds: readonly Id[], { store }, access) =>
    store.readTrouble(access, table, caseIds, MOST_TROUBLE),
  );
const [alertsOf, deliveriesOf] = [troubleIn("alerts"), troubleIn("deliveries")];

@Resolver(() => Case)
export class TroubleResolver {
  @FieldResolver(() => [Alert], { description: "The newest 50 that the caller may see." })
  async openAlerts(@Ctx() context: Context, @Root() { row }: Case): Promise<Alert[]> {
    const ids = counted(context, await alertsOf(context, row.id));
    const rows = await Promise.all(ids.map((id) => loadAlert(context, { caseId: row.id, id })));
    return rows.flatMap((it) => (it ? new Alert(it) : []));
  }

  @FieldResolver(() => [Delivery], { description: "The newest 50 that are FAILED or UNKNOWN." })
  async unsentDeliveries(@Ctx() context: Context, @Root() { row }: Case): Promise<Delivery[]> {
    const ids = counted(context, await deliveriesOf(context, row.id));
    const rows = await Promise.all(ids.map((id) => loadDelivery(context, { caseId: row.id, id })));
    return rows.flatMap((it) => (it ? new Delivery(it) : []));
  }
}
