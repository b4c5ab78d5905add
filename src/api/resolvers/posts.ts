import { Arg, Authorized, Ctx, Field, ID, Int, ObjectType, Query, Resolver } from "type-graphql";
import { globalId } from "../../store/global-id.js";
import { readDispatch, readPosts, type FoundDispatch } from "../../store/reads/messages.js";
import type { Context } from "../context.js";
import { Evidence, loadEvidence } from "../evidence/evidence-type.js";
import { addressOf, loadCaseAt } from "../lookups.js";
import { counted, pageSize } from "../paging.js";
import { Dispatch } from "../types/dispatch.js";
import { DateTime, NULLABLE, timeOfId } from "../types/scalars.js";

@ObjectType()
class Post {
  constructor(private readonly row: FoundDispatch) {}

  @Field(() => ID) get id(): string {
    return globalId("Dispatch", this.row.caseId, this.row.id);
  }
  @Field(() => String) get sender(): string {
    return this.row.payload.sender as string;
  }
  @Field(() => String) get thread(): string {
    return this.row.payload.thread as string;
  }
  @Field(() => String) get text(): string {
    return this.row.payload.text as string;
  }
  @Field(() => DateTime) get at(): number {
    return timeOfId(this.row.id);
  }
  @Field(() => Boolean, { description: "Its album is still open, or its router still runs." })
  get waiting(): boolean {
    return this.row.live;
  }
  @Field(() => Boolean, { description: "Nothing was published from it." }) get ignored(): boolean {
    return this.row.kind === "IGNORE";
  }

  @Field(() => [Evidence])
  photos(@Ctx() context: Context): Promise<Evidence[]> {
    return loadEvidence(context, this.row.payload.photos as string[]);
  }
}

@Resolver()
export class PostResolver {
  @Authorized("read")
  @Query(() => [Post], { description: "The latest in any of a channel's threads, newest first." })
  async posts(
    @Ctx() context: Context,
    @Arg("channel", () => String) channel: string,
    @Arg("first", () => Int, NULLABLE) first?: number | null,
  ): Promise<Post[]> {
    const limit = pageSize(context, { first });
    const rows = await readPosts(context.database.pool, context.access, channel, limit);
    return counted(context, rows).map((row) => new Post(row));
  }

  @Authorized("read", "role")
  @Query(() => Dispatch, { ...NULLABLE, description: "By the id that its sender gave it." })
  async dispatch(
    @Ctx() context: Context,
    @Arg("type", () => String) type: string,
    @Arg("key", () => [String]) key: string[],
    @Arg("messageId", () => ID) messageId: string,
  ): Promise<Dispatch | null> {
    const { database, access } = context;
    const subject = await loadCaseAt(context, addressOf(access, type, key));
    const row = subject && (await readDispatch(database.pool, access, subject.id, messageId));
    return row ? new Dispatch(row.caseId, row) : null;
  }
}
