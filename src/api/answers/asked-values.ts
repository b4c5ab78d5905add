import {
  type DocumentNode,
  getNamedType,
  type GraphQLSchema,
  Kind,
  OperationTypeNode,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from "graphql";

/**
 * Whether an operation needs the columns that hold users' values. Those of a case are its facts.
 * Those of other rows are inputs, results, outputs and payloads.
 */
export interface AskedValues {
  readonly ofCases: boolean;
  readonly ofRows: boolean;
}

export const ALL_VALUES: AskedValues = { ofCases: true, ofRows: true };

/** The `extensions` of a field that is made from such values, though its type is not JSON. */
export const READS_ROW_VALUES = { reads: "ofRows" } as const;
export const READS_FACTS = { reads: "ofCases" } as const;

const known = new WeakMap<GraphQLSchema, WeakMap<DocumentNode, AskedValues>>();

export function askedValues(schema: GraphQLSchema, document: DocumentNode): AskedValues {
  let byDocument = known.get(schema);
  if (!byDocument) known.set(schema, (byDocument = new WeakMap()));
  let asked = byDocument.get(document);
  if (!asked) byDocument.set(document, (asked = findAsked(schema, document)));
  return asked;
}

function findAsked(schema: GraphQLSchema, document: DocumentNode): AskedValues {
  const asked = { ofCases: false, ofRows: false };
  const types = new TypeInfo(schema);
  const visitor = visitWithTypeInfo(types, {
    [Kind.OPERATION_DEFINITION]({ operation }) {
      // A mutation's resolver may look at the values of the row that it changes.
      if (operation === OperationTypeNode.MUTATION) asked.ofRows = true;
    },
    [Kind.FIELD]() {
      const field = types.getFieldDef();
      if (!field) return;
      const reads = field.extensions.reads as keyof AskedValues | undefined;
      if (reads) asked[reads] = true;
      else if (getNamedType(field.type).name === "JSON") {
        asked[field.name === "facts" ? "ofCases" : "ofRows"] = true;
      }
    },
  });
  visit(document, visitor);
  return asked;
}
