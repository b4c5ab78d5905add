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
import { z } from "zod";
import { requireRolesOfKey } from "../../ir/names.js";
import { type KeyState, soleParty } from "../../store/keys.js";
import { IsStorable } from "../arguments.js";
import type { Context } from "../context.js";
import { counted, notACursor, PageArgs, pageSize } from "../paging.js";
import { connection, type Connection } from "../types/connection.js";
import { type ApiKey, ApiKeyConnection, KeyStateEnum } from "../types/key.js";
import { DateTime, NULLABLE } from "../types/scalars.js";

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
  @Field(() => DateTime, { ...NULLABLE, description: "Without it, the key never expires." })
  expiresAt?: Date | null;
}

@Resolver()
export class KeyResolver {
  @Query(() => Principal)
  me(@Ctx() { access }: Context): Principal {
    return { ...access.principal, party: soleParty(access.principal) };
  }

  @Authorized("admin")
  @Query(() => ApiKeyConnection, { description: "Newest first." })
  keys(
    @Ctx() context: Context,
    @Args(() => PageArgs) page: PageArgs,
    @Arg("state", () => KeyStateEnum, NULLABLE) state: KeyState | null,
  ): Connection<ApiKey> {
    const { store, access } = context;
    const size = pageSize(context, page);
    const after = page.after ?? null;
    if (after !== null && !z.guid().safeParse(after).success) throw notACursor();
    return connection(async () => {
      const keys = await store.readKeyPage(access.tenant, { state, after, limit: size + 1 });
      const edges = counted(context, keys.slice(0, size)).map((node) => ({
        cursor: node.id,
        node,
      }));
      return { edges, hasNextPage: keys.length > size, hasPreviousPage: after !== null };
    });
  }

  @Authorized("admin")
  @Mutation(() => NewKey)
  createKey(
    @Ctx() { store, access }: Context,
    @Args(() => KeyArgs) args: KeyArgs,
  ): Promise<NewKey> {
    const { subject, grants, roles, party, parties, expiresAt } = args;
    requireRolesOfKey(access.release, roles ?? []);
    return store.createKey({
      tenant: access.tenant,
      subject,
      grants,
      roles,
      party,
      parties,
      expiresAt,
    });
  }

  @Authorized("admin")
  @Mutation(() => Boolean, {
    description: "False if there is no such key, or it was revoked already.",
  })
  revokeKey(@Ctx() { store, access }: Context, @Arg("id", () => ID) id: string): Promise<boolean> {
    return store.revokeKey(id, access.tenant);
  }
}
