import {
  Arg,
  Args,
  Authorized,
  Ctx,
  Field,
  InputType,
  Query,
  Resolver,
  Root,
  Subscription,
} from "type-graphql";
import type * as kernel from "../../kernel/events.js";
import type * as feed from "../../runtime/feed/feed.js";
import { oldestPartyCase } from "../../store/finding/oldest-case.js";
import type { Bind } from "../../store/reads/select.js";
import { seesCase } from "../../store/reads/viewer.js";
import type { Access } from "../access/access.js";
import { eventCondition, showEvents, type ShownEvent } from "../access/events.js";
import { requireName } from "../access/names.js";
import { UNVALIDATED } from "../arguments.js";
import type { Context } from "../context.js";
import { addressesOf } from "../lookups.js";
import { PageArgs } from "../paging.js";
import type { Connection } from "../types/connection.js";
import { EventKind } from "../types/enums.js";
import { Event, EventConnection, eventConnection } from "../types/event.js";
import { DateTime, NULLABLE } from "../types/scalars.js";

/** The feed checks its texts. */
@InputType({ description: "Each part that is given must match." })
class EventFilter {
  @Field(() => [EventKind], NULLABLE) kinds?: kernel.EventKind[] | null;
  @Field(() => String, NULLABLE) caseType?: string | null;
  @Field(() => [String], NULLABLE) caseKey?: string[] | null;
  @Field(() => String, NULLABLE) process?: string | null;
  @Field(() => String, NULLABLE) role?: string | null;
  @Field(() => DateTime, NULLABLE) createdAfter?: Date | null;
  @Field(() => DateTime, NULLABLE) createdBefore?: Date | null;
}

interface StreamArgs {
  readonly filter?: EventFilter | null;
  readonly after?: string | null;
}

@Resolver()
export class EventResolver {
  @Authorized("read", "role")
  @Query(() => EventConnection, { description: "Oldest first." })
  events(
    @Ctx() context: Context,
    @Args(() => PageArgs) page: PageArgs,
    @Arg("filter", () => EventFilter, NULLABLE) given?: EventFilter | null,
  ): Connection<Event> {
    const { feed, store, access } = context;
    const request = {
      tenant: access.tenant,
      filter: canonical(access, given),
      after: page.after,
      condition: eventCondition(access),
    };
    return eventConnection(context, page, async (first, mostBytes) => {
      const isFew = await store.seesFewCases(access);
      const fewCases = isFew ? (bind: Bind) => seesCase(access, bind) : undefined;
      const oldestCase = oldestPartyCase(access);
      return feed.page({ ...request, fewCases, oldestCase, first, mostBytes });
    });
  }

  @Authorized("read", "role")
  @Query(() => String, {
    description:
      "The feed's end. Read it before a query and subscribe after it, and nothing is missed.",
  })
  cursor(@Ctx() { feed }: Context): Promise<string> {
    return feed.cursor();
  }

  @Subscription(() => Event, {
    name: "events",
    description: "Each event once and in order, from `after` or else from now.",
    subscribe: ({ context, args }: { context: Context; args: StreamArgs }) => {
      context.access.require("read", "role");
      return context.feed.subscribe({
        tenant: context.access.tenant,
        filter: canonical(context.access, args.filter),
        after: args.after,
        scopeFacts: () => context.access.scopeFacts,
        parties: () => context.access.onlyParties,
        room: context.room,
        async admit(events) {
          await context.refresh();
          return showEvents(context, events);
        },
      });
    },
  })
  eventStream(
    @Root() event: ShownEvent,
    @Arg("filter", () => EventFilter, { ...NULLABLE, ...UNVALIDATED }) _filter?: EventFilter,
    @Arg("after", () => String, { ...NULLABLE, ...UNVALIDATED }) _after?: string,
  ): Event {
    return new Event(event);
  }
}

/** Without a type, a key is made canonical only if every type that it fits reads it alike. */
function canonical(access: Access, filter: EventFilter | null | undefined): feed.EventFilter {
  const {
    kinds,
    caseType,
    caseKey: given,
    process,
    role,
    createdAfter,
    createdBefore,
  } = filter ?? {};
  requireName(access, "case", caseType, ["filter", "caseType"]);
  requireName(access, "process", process, ["filter", "process"]);
  requireName(access, "role", role, ["filter", "role"]);
  const keys = given ? addressesOf(access, caseType, given).map(({ key }) => key) : [];
  const isAgreed = new Set(keys.map((key) => JSON.stringify(key))).size === 1;
  return {
    kinds,
    caseType,
    caseKey: isAgreed ? keys[0] : given,
    process,
    role,
    createdAfter: createdAfter?.getTime(),
    createdBefore: createdBefore?.getTime(),
  };
}
