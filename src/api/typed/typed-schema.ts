import { GraphQLObjectType, GraphQLSchema, type GraphQLFieldConfigMap } from "graphql";
import type { DefinitionSource } from "../../compiler/compilation.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { Context } from "../context.js";
import { coreSchema } from "../schema.js";
import { caseFields } from "./case-fields.js";
import { catalogueOf } from "./catalogue.js";
import { messageField } from "./message-field.js";
import type { Sight } from "./sight.js";
import { ValueTypes } from "./value-types.js";
import { WhereTypes } from "./where-types.js";

/**
 * The core schema, plus the cases and messages in sight. What is out of sight is never built, so no
 * introspection, error or suggestion can tell of it. Only the three root types are copied.
 */
export function typedSchema(
  linked: LinkedProgram,
  sources: readonly DefinitionSource[],
  sight: Sight,
): GraphQLSchema {
  const core = coreSchema();
  const catalogue = catalogueOf(linked, sources, core);
  const values = new ValueTypes(catalogue);
  const wheres = new WhereTypes(catalogue, values);
  const cases = sight.cases.map((each) => caseFields(catalogue, values, wheres, each));
  const mutations = sight.messages.map((message) => ({
    [catalogue.names.mutation(message)]: messageField(catalogue, values, message),
  }));
  const extended = <Source>(root: string, added: GraphQLFieldConfigMap<Source, Context>[]) => {
    const config = catalogue.coreType(root).toConfig();
    const fields = Object.fromEntries([config.fields, ...added].flatMap(Object.entries));
    return new GraphQLObjectType({ ...config, fields });
  };
  const [queries, subscriptions] = [
    cases.map((each) => each.queries),
    cases.map((each) => each.subscriptions),
  ];
  return new GraphQLSchema({
    query: extended("Query", queries),
    mutation: extended("Mutation", mutations),
    subscription: extended("Subscription", subscriptions),
  });
}
