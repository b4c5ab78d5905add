import {
  Arg,
  Authorized,
  Ctx,
  Field,
  FieldResolver,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from "type-graphql";
import { diffPrograms } from "../../ir/diff.js";
import type { Context } from "../context.js";
import { byId, loadProcess, releaseOf } from "../lookups.js";
import { counted, pageSize } from "../paging.js";
import { ProcessInstance } from "../types/instance.js";
import { Difference, Migration } from "../types/migration.js";
import { Outline } from "../types/outline.js";
import { Release } from "../types/release.js";
import { DateTime, NULLABLE } from "../types/scalars.js";

@ObjectType({ simpleResolvers: true })
class ReleaseSummary {
  @Field(() => Int) number!: number;
  @Field(() => String, NULLABLE) commit!: string | null;
  @Field(() => DateTime) deployedAt!: Date;
  @Field(() => String) deployedBy!: string;
}

@Resolver(() => Release)
export class ReleaseHistoryResolver {
  @Authorized("read", "deploy")
  @Query(() => [ReleaseSummary], { description: "Newest first, from the one below `before`." })
  async releases(
    @Ctx() context: Context,
    @Arg("first", () => Int, NULLABLE) first?: number | null,
    @Arg("before", () => Int, NULLABLE) before?: number | null,
  ): Promise<readonly ReleaseSummary[]> {
    const { store, access } = context;
    const limit = pageSize(context, { first });
    return counted(context, await store.listReleases(access.tenant, before, limit));
  }

  @FieldResolver(() => [Difference], { description: "From that release, or the one before." })
  async differences(
    @Ctx() context: Context,
    @Root() { stored: { number, program } }: Release,
    @Arg("from", () => Int, NULLABLE) from?: number | null,
  ): Promise<Difference[]> {
    const earlier = from ?? number - 1;
    const before = earlier === 0 ? undefined : (await releaseOf(context, earlier)).program;
    return diffPrograms(before ?? { ...program, definitions: [] }, program);
  }

  @FieldResolver(() => [Outline])
  async outlines(
    @Ctx() context: Context,
    @Root() { stored }: Release,
  ): Promise<readonly Outline[]> {
    const { linked } = await releaseOf(context, stored.number);
    return counted(context, Outline.allOf(linked, stored.sources));
  }
}

@Resolver(() => Migration)
export class MigratedInstanceResolver {
  @FieldResolver(() => ProcessInstance, { ...NULLABLE, description: "As it is now." })
  async processInstance(
    @Ctx() context: Context,
    @Root() { processInstanceId }: Migration,
  ): Promise<ProcessInstance | null> {
    const row = await byId(context, loadProcess, processInstanceId, "ProcessInstance");
    return row && new ProcessInstance(row);
  }
}
