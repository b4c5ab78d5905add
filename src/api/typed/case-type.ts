import {
  getNullableType,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
  type GraphQLFieldConfig,
  type GraphQLOutputType,
} from "graphql";
import type { CaseType } from "../../ir/definition.js";
import { keyFacts } from "../../kernel/messages/address.js";
import { READS_FACTS } from "../answers/asked-values.js";
import type { Context } from "../context.js";
import type { Case } from "../types/case.js";
import type { SchemaSource } from "./catalogue.js";
import { allot, asWritten, type Names } from "./names.js";
import type { CaseSight } from "./sight.js";
import type { ValueTypes } from "./value-types.js";

/** The facts come first, so that one called `id` or `version` keeps its name. */
export function caseFieldNames(catalogue: SchemaSource, { fields }: CaseType): Names {
  const inherited = Object.keys(catalogue.coreType("Case").getFields());
  return allot([
    ...asWritten(fields.map(({ name }) => name)),
    ...inherited.map((name) => [`Case.${name}`, name] as const),
  ]);
}

/** The facts that the caller reads, and every field of `Case`, whose values it shares. */
export function caseObjectType(
  catalogue: SchemaSource,
  values: ValueTypes,
  { name, facts, assured }: CaseSight,
): GraphQLObjectType<Case, Context> {
  const caseType = catalogue.linked.get("case", name);
  const nameOf = caseFieldNames(catalogue, caseType);
  const fields: Record<string, GraphQLFieldConfig<Case, Context>> = {};
  for (const fact of caseType.fields.filter((field) => facts.includes(field.name))) {
    const isKey = caseType.key.includes(fact.name);
    const field = values.outputField(name, fact, (found: Case, context) =>
      isKey ? keyFacts(context.access.release!, caseType, found.key) : found.facts(context),
    );
    const type = assured.includes(fact.name) ? field.type : getNullableType(field.type);
    fields[nameOf(fact.name)] = { ...field, type, extensions: isKey ? undefined : READS_FACTS };
  }
  for (const [inherited, field] of Object.entries(catalogue.coreType("Case").toConfig().fields)) {
    fields[nameOf(`Case.${inherited}`)] = field;
  }
  const description = catalogue.doc(name);
  return new GraphQLObjectType({ name: catalogue.names.type("case", name), description, fields });
}

/** `CaseConnection` and `CaseEdge`, with another type of node. */
export function caseConnectionType(
  catalogue: SchemaSource,
  caseType: string,
  node: GraphQLObjectType,
): GraphQLObjectType {
  const { names } = catalogue;
  const fieldsOf = (core: string) => catalogue.coreType(core).toConfig().fields;
  const edge = new GraphQLObjectType({
    name: names.type("edge", caseType),
    fields: { ...fieldsOf("CaseEdge"), node: { type: new GraphQLNonNull(node) } },
  });
  return new GraphQLObjectType({
    name: names.type("connection", caseType),
    fields: { ...fieldsOf("CaseConnection"), nodes: listOf(node), edges: listOf(edge) },
  });
}

function listOf(item: GraphQLObjectType): { type: GraphQLOutputType } {
  return { type: new GraphQLNonNull(new GraphQLList(new GraphQLNonNull(item))) };
}
