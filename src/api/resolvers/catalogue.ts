import { Authorized, Ctx, Field, ObjectType, Query, Resolver } from "type-graphql";
import { payloadType } from "../../kernel/transition/definition-types.js";
import type { Fields } from "../../values/value.js";
import type { Context } from "../context.js";
import { formSchema } from "../form-schema.js";
import { Json, NULLABLE } from "../types/scalars.js";

@ObjectType({ simpleResolvers: true })
class CaseType {
  @Field(() => String) name!: string;
  @Field(() => [String]) key!: readonly string[];
  @Field(() => Json, { description: "JSON Schema of the facts that the caller may read." })
  schema!: Fields;
  @Field(() => Boolean, {
    description: "Whether the caller sees the tasks of any of its workflows.",
  })
  worked!: boolean;
}

@ObjectType({ simpleResolvers: true })
class MessageType {
  @Field(() => String) name!: string;
  @Field(() => Json, { description: "JSON Schema of its payload." }) schema!: Fields;
}

@ObjectType({ simpleResolvers: true })
class Channel {
  @Field(() => String) name!: string;
  @Field(() => String, NULLABLE) title!: string | undefined;
  @Field(() => Boolean, { description: "Whether a router reads its posts." }) routed!: boolean;
}

/** What the newest release has for the caller, for a client that builds its own forms. */
@Resolver()
export class CatalogueResolver {
  @Authorized("read", "role")
  @Query(() => [CaseType], { description: "Those whose cases the caller may see." })
  caseTypes(@Ctx() context: Context): Promise<CaseType>[] {
    const { access } = context;
    const { release } = access;
    if (!release) return [];
    const { linked } = release;
    const seen = linked.all("case").filter(({ name }) => access.seesCaseType(name));
    return seen.map(async ({ name, key, fields }) => {
      const readable = fields.filter((field) => access.readsFact(name, field.name));
      const schema = await formSchema(context, release, { kind: "struct", fields: readable }, name);
      const worked = linked
        .all("workflow")
        .some((it) => it.caseType === name && access.worksFor(it.owner));
      return { name, key, schema, worked };
    });
  }

  @Authorized("read", "publish", "role")
  @Query(() => [MessageType], { description: "Those that the caller may publish." })
  messageTypes(@Ctx() context: Context): Promise<MessageType>[] {
    const { release, messages } = context.access;
    if (!release) return [];
    return messages.map(async (message) => ({
      name: message.name,
      schema: await formSchema(context, release, payloadType(message)),
    }));
  }

  @Authorized("read")
  @Query(() => [Channel])
  channels(@Ctx() { access }: Context): Channel[] {
    const linked = access.release?.linked;
    const routed = new Set(linked?.all("router").map(({ channel }) => channel));
    const channels = linked?.all("channel") ?? [];
    return channels.map(({ name, title }) => ({ name, title, routed: routed.has(name) }));
  }
}
