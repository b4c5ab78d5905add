import {
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Mutation,
  Resolver,
  Root,
} from "type-graphql";
import type { Guard } from "../../runtime/engine.js";
import { Refusal } from "../../values/refusal.js";
import { IsFilled, IsStorable } from "../arguments.js";
import { readEventsWithinBudget } from "../answers/budgeted-reads.js";
import { execute } from "../commands.js";
import type { Context } from "../context.js";
import { requireCitable } from "../evidence/citations.js";
import { addressOf, byId, found, loadCaseAt, loadTask } from "../lookups.js";
import { counted, PageArgs, pageSize } from "../paging.js";
import { Case } from "../types/case.js";
import { Comment, CommentConnection } from "../types/comment.js";
import { connection, type Connection } from "../types/connection.js";
import { readHistory } from "../types/event.js";
import { NULLABLE } from "../types/scalars.js";

@ArgsType()
class CommentArgs {
  @Field(() => String) @IsStorable() type!: string;
  @Field(() => [String]) @IsStorable() key!: string[];
  @Field(() => String) @IsFilled() @IsStorable() text!: string;
  @Field(() => ID, NULLABLE) taskId?: string | null;
  @Field(() => [ID], NULLABLE) @IsStorable() evidence?: string[] | null;
  @Field(() => Boolean, { ...NULLABLE, defaultValue: false }) shared?: boolean | null;
  @Field(() => ID, { ...NULLABLE, description: "Your own, so that a repeat adds nothing." })
  id?: string | null;
}

@Resolver(() => Case)
export class CommentResolver {
  @FieldResolver(() => CommentConnection, { description: "Oldest first." })
  comments(
    @Ctx() context: Context,
    @Root() { row }: Case,
    @Args(() => PageArgs) page: PageArgs,
  ): Connection<Comment> {
    const after = page.after ?? null;
    const first = pageSize(context, page);
    const key = { caseId: row.id, first, after, kind: "COMMENT_ADDED" } as const;
    return connection(async () => {
      const { events, hasNextPage } = await readEventsWithinBudget(context, (mostBytes) =>
        readHistory(context, key, mostBytes),
      );
      const edges = counted(context, events).flatMap((event) =>
        event.kind === key.kind ? { cursor: event.cursor, node: new Comment(row.id, event) } : [],
      );
      return { edges, hasNextPage, hasPreviousPage: after !== null };
    });
  }

  @Authorized("operate", "role")
  @Mutation(() => Comment, {
    description: "Its author is the caller. Any other partner sees it only if it is `shared`.",
  })
  async addComment(
    @Ctx() context: Context,
    @Args(() => CommentArgs) { type, key, text, taskId, evidence, shared, id: sentId }: CommentArgs,
  ): Promise<Comment> {
    const { access } = context;
    const address = addressOf(access, type, key);
    const { id: caseId, roles } = found(await loadCaseAt(context, address), "case");
    const isOperator = access.has("operate");
    if (!isOperator && roles.length === 0) {
      throw new Refusal("FORBIDDEN", "this needs the grant `operate`, or a role on this case");
    }
    const named =
      typeof taskId === "string"
        ? await byId(context, loadTask, taskId, "Task", "Review")
        : undefined;
    const task =
      named === undefined
        ? null
        : found(named?.caseId === caseId ? named : null, "task on this case");
    const files = [...new Set(evidence ?? [])];
    await requireCitable(context, files);

    const isStaff = isOperator || access.isStaffOn(address.type);
    const partnerRole = isStaff ? null : (roles.find((role) => role === task?.role) ?? roles[0]!);
    // The case may have been deleted, or have passed to another party, since it was read.
    const guard: Guard = ({ version, facts }) => {
      const isTheirs =
        partnerRole === null || access.rolesOn(address.type, facts).includes(partnerRole);
      if (version === 0 || !isTheirs) throw new Refusal("NOT_FOUND", "there is no such case");
    };
    const data = { text, evidence: files, shared: shared ?? false };
    const command = {
      kind: "addComment",
      ...data,
      sentId: sentId ?? undefined,
      aboutTaskId: task?.id ?? null,
      partnerRole,
    } as const;
    const { id, at } = (await execute(context, address, command, guard)).comment!;
    return new Comment(caseId, {
      data: { id, ...data },
      at,
      actor: access.subject,
      taskId: command.aboutTaskId,
    });
  }
}
