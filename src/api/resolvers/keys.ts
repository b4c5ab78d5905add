import {
  Args,
  Arg,
  ArgsType,
  Authorized,
  Ctx,
  Field,
  ID,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import { requireRolesOfKey } from "../../ir/names.js";
import { soleParty } from "../../store/keys.js";
import { IsStorable } from "../arguments.js";
import type { Context } from "../context.js";
import { NULLABLE } from "../types/scalars.js";

@ObjectType({ simpleResolvers: true })
class Principal {
  @Field(() => String) tenant!: string;
  @Field(() => String) subject!: string;
  @Field(() => [String]) grants!: readonly string[];
  @Field(() => [String]) roles!: readonly string[];
  @Field(() => String, { ...NULLABLE, description: "Null with none, and with several." }) party!:
    string | null;
  @Field(() => [String]) parties!: readonly string[];
}

@ObjectType({ simpleResolvers: true })
class NewKey {
  @Field(() => ID) id!: string;
  @Field(() => String, { description: "Given this once: only its hash is kept." }) key!: string;
}

@ArgsType()
class KeyArgs {
  @Field(() => String) @IsStorable() subject!: string;
  @Field(() => [String], NULLABLE) grants?: string[] | null;
  @Field(() => [String], NULLABLE) @IsStorable() roles?: string[] | null;
  @Field(() => String, NULLABLE) @IsStorable() party?: string | null;
  @Field(() => [String], NULLABLE) @IsStorable() parties?: string[] | null;
}

@Resolver()
export class KeyResolver {
  @Query(() => Principal)
  me(@Ctx() { access }: Context): Principal {
    return { ...access.principal, party: soleParty(access.principal) };
  }

  @Authorized("admin")
  @Mutation(() => NewKey)
  createKey(
    @Ctx() { store, access }: Context,
    @Args(() => KeyArgs) args: KeyArgs,
  ): Promise<NewKey> {
    const { subject, grants, roles, party, parties } = args;
    requireRolesOfKey(access.release, roles ?? []);
    return store.createKey({ tenant: access.tenant, subject, grants, roles, party, parties });
  }

  @Authorized("admin")
  @Mutation(() => Boolean, { description: "False if there is no such key in force." })
  revokeKey(@Ctx() { store, access }: Context, @Arg("id", () => ID) id: string): Promise<boolean> {
    return store.revokeKey(id, access.tenant);
  }
}
