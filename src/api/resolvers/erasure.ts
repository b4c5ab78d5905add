import {
  Args,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  FieldResolver,
  Root,
  ID,
  Int,
  Mutation,
  ObjectType,
  Resolver,
} from "type-graphql";
import { IsFilled, IsStorable } from "../arguments.js";
import type { Context } from "../context.js";
import { Evidence, loadEvidence } from "../evidence/evidence-type.js";
import { addressOf } from "../lookups.js";
import { Case } from "../types/case.js";
import { NULLABLE } from "../types/scalars.js";

@ObjectType()
class Erasure {
  @Field(() => Boolean) whole!: boolean;
  @Field(() => Int, { description: "The stored records in which something was erased." })
  recordsChanged!: number;
  @Field(() => Int) filesDeleted!: number;
}

@ArgsType()
class EraseArgs {
  @Field(() => String) @IsStorable() type!: string;
  @Field(() => [String]) @IsStorable() key!: string[];
  @Field(() => [String], NULLABLE) @IsStorable() texts?: string[] | null;
  @Field(() => [ID], NULLABLE) @IsStorable() evidence?: string[] | null;
  @Field(() => Boolean, { ...NULLABLE, defaultValue: false }) whole?: boolean | null;
  @Field(() => String) @IsFilled() @IsStorable() reason!: string;
}

@Resolver(() => Case)
export class ErasureResolver {
  @FieldResolver(() => [Evidence], {
    description: "All the files that it or its history cites. Empty without the grant `read`.",
  })
  async files(@Ctx() context: Context, @Root() { row }: Case): Promise<Evidence[]> {
    const { access, store } = context;
    if (!access.readsAll) return [];
    return loadEvidence(context, await store.readFilesOf(access.tenant, row.id));
  }

  @Authorized("admin")
  @Mutation(() => Erasure, {
    description:
      "Replaces each text with `[erased]` in all that is stored for the case, and deletes the files. `whole` deletes a case that has nothing open.",
  })
  async erase(
    @Ctx() { access, engine }: Context,
    @Args(() => EraseArgs) { type, key, texts, evidence, whole, reason }: EraseArgs,
  ): Promise<Erasure> {
    const request = {
      address: addressOf(access, type, key),
      texts: texts ?? [],
      evidence: evidence ?? [],
      whole: whole ?? false,
      actor: access.subject,
      reason,
    };
    return { whole: request.whole, ...(await engine.erase(access.tenant, request)) };
  }
}
