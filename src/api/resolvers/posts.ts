import { Arg, Authorized, Ctx, Field, ID, Int, ObjectType, Query, Resolver } from "type-graphql";
import { VALUE_CASE } from "../../kernel/messages/by-index.js";
import { inForm, type SentId } from "../../kernel/messages/message-id.js";
import type { CaseAddress } from "../../kernel/rows.js";
import { globalId } from "../../store/global-id.js";
import type { FoundDispatch } from "../../store/reads/messages.js";
import { requireName } from "../access/names.js";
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
  @Field(() => String) get subject(): string {
    return (this.row.payload.subject ?? "") as string;
  }
  @Field(() => [String]) get fileNames(): string[] {
    return (this.row.payload.fileNames ?? []) as string[];
  }
  @Field(() => String, NULLABLE) get album(): string | null {
    return this.row.payload.album as string | null;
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

  @Field(() => [Evidence])
  files(@Ctx() context: Context): Promise<Evidence[]> {
    return loadEvidence(context, (this.row.payload.files ?? []) as string[]);
  }

  @Field(() => Dispatch, { ...NULLABLE, description: "Of the first message published from it." })
  async dispatch(@Ctx() context: Context): Promise<Dispatch | null> {
    const { ledTo, ledToCase } = this.row.detail;
    return ledTo && ledToCase ? findPublished(context, ledToCase, ledTo) : null;
  }

  @Field(() => [Dispatch], { description: "Of each message published from it, in order." })
  async dispatches(@Ctx() context: Context): Promise<Dispatch[]> {
    const others = counted(context, this.row.detail.alsoLedTo ?? []).flatMap(
      ({ id, ...address }) => (id === undefined ? [] : findPublished(context, address, id)),
    );
    return (await Promise.all([this.dispatch(context), ...others])).flatMap((it) => it ?? []);
  }
}

async function findPublished(context: Context, address: CaseAddress, id: string) {
  if (address.type !== VALUE_CASE) return findDispatch(context, address, { id });
  const row = await context.store.readHeldOnce(context.access, [id, inForm(id, "taken")]);
  return row ? new Dispatch(row.caseId, row) : null;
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
    requireName(context.access, "channel", channel);
    const limit = pageSize(context, { first });
    const rows = await context.store.readPosts(context.access, channel, limit);
    return counted(context, rows).map((row) => new Post(row));
  }

  @Authorized("read", "role")
  @Query(() => Dispatch, {
    ...NULLABLE,
    description:
      "By the id that its sender gave it. With no `party`, the tenant's own comes before any partner's.",
  })
  async dispatch(
    @Ctx() context: Context,
    @Arg("type", () => String) type: string,
    @Arg("key", () => [String]) key: string[],
    @Arg("messageId", () => ID) id: string,
    @Arg("party", () => String, NULLABLE) party?: string | null,
  ): Promise<Dispatch | null> {
    return findDispatch(context, addressOf(context.access, type, key), {
      id,
      party: party ?? undefined,
    });
  }
}

async function findDispatch(context: Context, address: CaseAddress, messageId: SentId) {
  const { store, access } = context;
  const subject = await loadCaseAt(context, address);
  const row = subject && (await store.readDispatch(access, subject.id, messageId));
  return row ? new Dispatch(row.caseId, row) : null;
}
