import "reflect-metadata";
import type { GraphQLSchema } from "graphql";
import { buildSchemaSync, type AuthChecker, type PubSub } from "type-graphql";
import type { Need } from "./access/access.js";
import { validateArgument } from "./arguments.js";
import type { Context } from "./context.js";
import { withNormalArguments } from "./normal-arguments.js";
import { AlertResolver } from "./resolvers/alerts.js";
import { BindingResolver } from "./resolvers/bindings.js";
import { CaseResolver } from "./resolvers/cases.js";
import { CatalogueResolver } from "./resolvers/catalogue.js";
import { CommentResolver } from "./resolvers/comments.js";
import { DeliveryResolver } from "./resolvers/deliveries.js";
import { DraftResolver } from "./resolvers/drafts.js";
import { ErasureResolver } from "./resolvers/erasure.js";
import { EventResolver } from "./resolvers/events.js";
import { InstanceResolver } from "./resolvers/instances.js";
import { KeyResolver } from "./resolvers/keys.js";
import { LeaseResolver } from "./resolvers/leases.js";
import { ManyCasesResolver } from "./resolvers/many-cases.js";
import { MessageResolver } from "./resolvers/messages.js";
import { MigrationResolver } from "./resolvers/migrations.js";
import { NodeResolver } from "./resolvers/node.js";
import {
  InstanceObstacleResolver,
  WorkflowObstacleResolver,
  TaskObstacleResolver,
} from "./resolvers/obstacles.js";
import { OverviewResolver } from "./resolvers/overview.js";
import { PauseResolver } from "./resolvers/pauses.js";
import { PostResolver } from "./resolvers/posts.js";
import { MigratedInstanceResolver, ReleaseHistoryResolver } from "./resolvers/release-history.js";
import { RecordingResolver } from "./resolvers/recordings.js";
import { ReleaseResolver } from "./resolvers/releases.js";
import { RepairResolver } from "./resolvers/repairs.js";
import { ReportResolver } from "./resolvers/reports.js";
import { ReviewResolver } from "./resolvers/reviews.js";
import { ScheduleResolver } from "./resolvers/schedules.js";
import { TableResolver } from "./resolvers/tables.js";
import { TaskResolver } from "./resolvers/tasks.js";
import { TeamworkResolver } from "./resolvers/teamwork.js";
import { TroubleResolver, WaitingResolver } from "./resolvers/waiting.js";

/** `@Authorized("read", "role")` lets in a caller with either. What they then see is up to `Access`. */
const authChecker: AuthChecker<Context, Need> = ({ context }, needs) => {
  context.access.require(...needs);
  return true;
};

// TypeGraphQL insists on one, though every subscription here reads the feed itself.
const pubSub = {} as PubSub;

let schema: GraphQLSchema | undefined;

/** The schema at `/graphql`. */
export function coreSchema(): GraphQLSchema {
  return (schema ??= withNormalArguments(buildCore()));
}

function buildCore(): GraphQLSchema {
  return buildSchemaSync({
    resolvers: [
      KeyResolver,
      NodeResolver,
      ReleaseResolver,
      CaseResolver,
      InstanceResolver,
      TaskResolver,
      WaitingResolver,
      TroubleResolver,
      RepairResolver,
      ManyCasesResolver,
      ErasureResolver,
      PauseResolver,
      ReviewResolver,
      CommentResolver,
      TeamworkResolver,
      LeaseResolver,
      MessageResolver,
      DeliveryResolver,
      BindingResolver,
      AlertResolver,
      EventResolver,
      MigrationResolver,
      OverviewResolver,
      InstanceObstacleResolver,
      WorkflowObstacleResolver,
      TaskObstacleResolver,
      CatalogueResolver,
      ReleaseHistoryResolver,
      MigratedInstanceResolver,
      DraftResolver,
      TableResolver,
      ScheduleResolver,
      PostResolver,
      RecordingResolver,
      ReportResolver,
    ],
    authChecker,
    validateFn: validateArgument,
    pubSub,
    // The check runs a whole introspection at each start; a test makes it instead.
    skipCheck: true,
  });
}
