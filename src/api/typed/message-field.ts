import { GraphQLID, GraphQLNonNull, GraphQLString, type GraphQLFieldConfig } from "graphql";
import { payloadType } from "../../kernel/transition/definition-types.js";
import type { Value } from "../../values/value.js";
import type { Context } from "../context.js";
import { PARTY_DESCRIPTION, PublishInput, publishOne } from "../publish.js";
import { publishedOf } from "../resolvers/messages.js";
import type { SchemaSource } from "./catalogue.js";
import type { ValueTypes } from "./value-types.js";

interface MessageArgs extends Pick<PublishInput, "id" | "thread" | "waitToken" | "party"> {
  readonly input: Value;
}

/** `publishCutOffMoved`: the core's `publish`, with the message filled in. */
export function messageField(
  catalogue: SchemaSource,
  values: ValueTypes,
  message: string,
): GraphQLFieldConfig<unknown, Context, MessageArgs> {
  const type = payloadType(catalogue.linked.get("message", message));
  return {
    type: new GraphQLNonNull(catalogue.coreType("Published")),
    description: catalogue.doc(message),
    args: {
      id: { type: GraphQLID, description: "Without one, a repeat is a new message." },
      input: { type: values.input(type) },
      thread: { type: GraphQLString },
      waitToken: { type: GraphQLString },
      party: { type: GraphQLString, description: PARTY_DESCRIPTION },
    },
    async resolve(_root, { input, ...envelope }, context) {
      const payload = values.fromInput(type, input);
      const whole = Object.assign(new PublishInput(), envelope, { message, payload });
      return publishedOf(await publishOne(context, whole));
    },
  };
}
