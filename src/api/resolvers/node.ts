import { Arg, Authorized, Ctx, ID, Query, Resolver } from "type-graphql";
import { redirectedId } from "../../kernel/commands/redirect.js";
import { parseGlobalId } from "../../store/global-id.js";
import type { Context } from "../context.js";
import * as lookups from "../lookups.js";
import { Alert } from "../types/alert.js";
import { Case } from "../types/case.js";
import { Delivery } from "../types/delivery.js";
import { Dispatch } from "../types/dispatch.js";
import { ProcessInstance, WorkflowInstance } from "../types/instance.js";
import { Node } from "../types/node.js";
import { Review } from "../types/review.js";
import { NULLABLE } from "../types/scalars.js";
import { Task } from "../types/task.js";

@Resolver()
export class NodeResolver {
  @Authorized("read", "role")
  @Query(() => Node, NULLABLE)
  async node(@Ctx() context: Context, @Arg("id", () => ID) id: string): Promise<Node | null> {
    const key = parseGlobalId(id);
    switch (key?.type) {
      case undefined:
        return null;
      case "Case":
        return key.id === key.caseId ? Case.load(context, key.id) : null;
      case "ProcessInstance":
        return as(ProcessInstance, await lookups.loadProcess(context, key));
      case "WorkflowInstance":
        return as(WorkflowInstance, await lookups.loadWorkflow(context, key));
      case "Task":
        return Task.load(context, key);
      case "Review":
        return Review.of(await lookups.loadTask(context, key));
      case "Delivery":
        return as(Delivery, await lookups.loadDelivery(context, key));
      case "Alert":
        return as(Alert, await lookups.loadAlert(context, key));
      case "Dispatch": {
        const row = await lookups.loadDispatch(context, key);
        if (row?.kind) return new Dispatch(row.caseId, row);
        // One that has gone on to another case has its record there.
        const ids = row?.message ? [redirectedId(row.address, row)] : [];
        const taken = ids.length > 0 && (await context.store.readHeldOnce(context.access, ids));
        return taken ? new Dispatch(taken.caseId, taken) : null;
      }
    }
  }
}

function as<Row>(Type: new (row: Row) => Node, row: Row | null): Node | null {
  return row === null ? null : new Type(row);
}
