import {
  Arg,
  Authorized,
  Ctx,
  Field,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type { Fields } from "../../values/value.js";
import type { Context } from "../context.js";
import { Json } from "../types/scalars.js";

@ObjectType({ simpleResolvers: true })
class ChannelBinding {
  @Field(() => String) channel!: string;
  @Field(() => Int) version!: number;
  @Field(() => String) connector!: string;
  @Field(() => Json, { description: "It names secrets, and holds none." }) settings!: Fields;
}

@Resolver()
export class BindingResolver {
  @Authorized("read", "deploy")
  @Query(() => [ChannelBinding], { description: "Those in force." })
  channelBindings(@Ctx() { store, access }: Context): Promise<ChannelBinding[]> {
    return store.listBindings(access.tenant);
  }

  @Authorized("admin")
  @Mutation(() => ChannelBinding, {
    description: "Commands that are already in the outbox keep the version that they have.",
  })
  bindChannel(
    @Ctx() context: Context,
    @Arg("channel", () => String) channel: string,
    @Arg("connector", () => String) connector: string,
    @Arg("settings", () => Json) settings: unknown,
  ): Promise<ChannelBinding> {
    const { tenant, subject: actor } = context.access;
    return context.store.bindChannel({ tenant, actor, channel, connector, settings });
  }
}
