import {
  getNamedType,
  isInputObjectType,
  isObjectType,
  isSpecifiedScalarType,
  type GraphQLFieldResolver,
  type GraphQLInputType,
  type GraphQLSchema,
} from "graphql";
import { normalText } from "../values/text.js";

type Arguments = Record<string, unknown>;
type Declared = readonly { readonly name: string; readonly type: GraphQLInputType }[];
type Resolve = GraphQLFieldResolver<unknown, unknown, Arguments>;

/** Positions in its diagnostics count the characters of the text as it was given. */
const KEPT_AS_WRITTEN = "SourceFile";

/**
 * Gives every resolver its `String` and `ID` arguments in normal form, so that no name, key or
 * filter depends on how it was typed. JSON is left to the type that decodes it.
 */
export function withNormalArguments(schema: GraphQLSchema): GraphQLSchema {
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || type.name.startsWith("__")) continue;
    for (const field of Object.values(type.getFields())) {
      if (field.args.length === 0) continue;
      field.resolve &&= normalizing(field.args, field.resolve);
      field.subscribe &&= normalizing(field.args, field.subscribe);
    }
  }
  return schema;
}

function normalizing(declared: Declared, resolve: Resolve): Resolve {
  return (root, args, context, info) =>
    resolve(root, normalizeFields(declared, args), context, info);
}

/** In place, since GraphQL made these objects for this request. */
function normalizeFields(declared: Declared, given: Arguments): Arguments {
  for (const { name, type } of declared) {
    if (given[name]) given[name] = normalize(type, given[name]);
  }
  return given;
}

function normalize(type: GraphQLInputType, value: unknown): unknown {
  const named = getNamedType(type);
  const isInput = isInputObjectType(named) && named.name !== KEPT_AS_WRITTEN;
  if (value === null || !(isInput || isSpecifiedScalarType(named))) return value;
  if (Array.isArray(value)) return value.map((item) => normalize(type, item));
  if (isInput) return normalizeFields(Object.values(named.getFields()), value as Arguments);
  return typeof value === "string" ? normalText(value) : value;
}
