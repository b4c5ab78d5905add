import {
  getNamedType,
  Kind,
  TypeInfo,
  ValidationContext,
  visit,
  type DocumentNode,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type VariableDefinitionNode,
} from "graphql";

/** For each scalar of the typed schema, the familiar ones that have the same form in JSON. */
const WRITTEN_AS = new Map([
  ["SafeInt", ["Int"]],
  ["Decimal", ["String", "Int", "Float"]],
  ["Instant", ["String", "DateTime"]],
  ["Date", ["String"]],
  ["Duration", ["String"]],
]);

/**
 * GraphQL compares a variable's type with its place's by name, so `$count: Int!` could not be given
 * for an `Int` of the language. This declares such a variable as its places are, before validation.
 */
export function widenVariables(schema: GraphQLSchema, document: DocumentNode): DocumentNode {
  const context = new ValidationContext(schema, document, new TypeInfo(schema), () => undefined);
  const definitions = document.definitions.map((definition) => {
    if (definition.kind !== Kind.OPERATION_DEFINITION) return definition;
    if (!definition.variableDefinitions?.length) return definition;
    const places = placesOfVariables(context, definition);
    const variableDefinitions = definition.variableDefinitions.map((declared) => {
      const [wanted, ...others] = places.get(declared.variable.name.value) ?? [];
      return wanted === undefined || others.length > 0 ? declared : widened(declared, wanted);
    });
    return { ...definition, variableDefinitions };
  });
  return { ...document, definitions };
}

/** By variable, the names of the types that are expected where it is used. */
function placesOfVariables(context: ValidationContext, operation: OperationDefinitionNode) {
  const places = new Map<string, Set<string | undefined>>();
  for (const { node, type } of context.getRecursiveVariableUsages(operation)) {
    const { value: name } = node.name;
    places.set(
      name,
      (places.get(name) ?? new Set<string | undefined>()).add(getNamedType(type)?.name),
    );
  }
  return places;
}

function widened(declared: VariableDefinitionNode, wanted: string): VariableDefinitionNode {
  return visit(declared, {
    NamedType: (type) =>
      WRITTEN_AS.get(wanted)?.includes(type.name.value)
        ? { ...type, name: { ...type.name, value: wanted } }
        : undefined,
  });
}
