import {
  getVariableValues,
  GraphQLError,
  Kind,
  Lexer,
  Source,
  TokenKind,
  type DocumentNode,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from "graphql";
import { getComplexity, type ComplexityEstimator } from "graphql-query-complexity";
import type { Limits } from "../../values/limits.js";
import { aliasLimitOf } from "../costly.js";
import { limitExceeded } from "../limit-exceeded.js";
import { detachVariables } from "./detach-variables.js";

const OPENERS = new Set<TokenKind>([TokenKind.BRACE_L, TokenKind.BRACKET_L]);
const CLOSERS = new Set<TokenKind>([TokenKind.BRACE_R, TokenKind.BRACKET_R]);

/**
 * Runs before the text is parsed, since the parser recurses on nesting and validation takes time
 * that is quadratic in the fields. Syntax errors are left for the parser to report.
 */
export function checkQueryText(query: string, limits: Limits): void {
  const lexer = new Lexer(new Source(query));
  let [tokens, fields, nesting, parentheses] = [0, 0, 0, 0];
  for (let kind = nextKind(lexer); kind !== TokenKind.EOF; kind = nextKind(lexer)) {
    if (kind === TokenKind.PAREN_L) parentheses++;
    else if (kind === TokenKind.PAREN_R) parentheses--;
    else if (OPENERS.has(kind)) nesting++;
    else if (CLOSERS.has(kind)) nesting--;
    else if (parentheses === 0 && kind === TokenKind.NAME) fields++;
    // An alias and its field are one.
    else if (parentheses === 0 && kind === TokenKind.COLON) fields--;

    if (++tokens > limits.queryTokens) throw limitExceeded(limits, "queryTokens", "tokens");
    if (fields > limits.queryFields)
      throw limitExceeded(limits, "queryFields", "fields in a query");
    if (nesting > 2 * (limits.queryDepth + limits.valueDepth)) {
      throw parentheses > 0 ? limitExceeded(limits, "valueDepth", "levels") : tooDeep(limits);
    }
  }
}

function nextKind(lexer: Lexer): TokenKind {
  try {
    return lexer.advance().kind;
  } catch {
    return TokenKind.EOF;
  }
}

export interface Operation {
  readonly schema: GraphQLSchema;
  readonly document: DocumentNode;
  readonly operation: OperationDefinitionNode;
  readonly variables: Readonly<Record<string, unknown>> | null | undefined;
}

/** For each operation whose document is still cached: how it was last found to be affordable. */
const affordable = new WeakMap<OperationDefinitionNode, { limits: Limits; outline: string }>();

/** Checks the depth and cost of an operation that has been validated. */
export function checkOperation(request: Operation, limits: Limits): void {
  const { schema, document, operation, variables } = request;
  const fragments = document.definitions.filter((each) => each.kind === Kind.FRAGMENT_DEFINITION);
  const bodies = new Map(fragments.map(({ name, selectionSet }) => [name.value, selectionSet]));
  if (depthOf(operation.selectionSet, bodies, new Map()) > limits.queryDepth) throw tooDeep(limits);

  detachVariables(schema, variables);
  // The cost's library would report every fault in the variables, which may be millions.
  const definitions = operation.variableDefinitions ?? [];
  const values = getVariableValues(schema, definitions, variables ?? {}, { maxErrors: 1 });
  if (values.errors) throw values.errors[0];

  const outline = outlineOf(values.coerced);
  const last = affordable.get(operation);
  if (last?.limits === limits && last.outline === outline) return;
  checkCost(schema, { ...document, definitions: [operation, ...fragments] }, variables, limits);
  affordable.set(operation, { limits, outline });
}

/** Variables reach the cost through `first`, `@skip` and `@include`, never as a text or an object. */
function outlineOf(values: Readonly<Record<string, unknown>>): string {
  const counts = (value: unknown) =>
    value === null || typeof value === "number" || typeof value === "boolean";
  return JSON.stringify(
    Object.entries(values).map((entry) => (counts(entry[1]) ? entry : entry[0])),
  );
}

function checkCost(
  schema: GraphQLSchema,
  query: DocumentNode,
  variables: Operation["variables"],
  limits: Limits,
): void {
  // A page past its limit counts as full here, and is refused by name when it is asked for.
  const estimate: ComplexityEstimator = ({ args, childComplexity, field }) => {
    if (!field.args.some(({ name }) => name === "first")) return 1 + childComplexity;
    const first = typeof args.first === "number" ? args.first : limits.page;
    return 1 + Math.min(Math.max(first, 1), limits.page) * childComplexity;
  };
  const tooCostly = () => limitExceeded(limits, "queryCost", "fields if every page were full");
  try {
    const cost = getComplexity({
      schema,
      query,
      variables: variables ?? {},
      estimators: [limitAliases(limits), estimate],
    });
    if (cost > limits.queryCost) throw tooCostly();
  } catch (error) {
    // The library's one error with no location is for fragments that multiply past counting.
    throw error instanceof GraphQLError && !error.nodes ? tooCostly() : error;
  }
}

/** It estimates nothing, but is shown every field that will run. Those of one alias run once. */
function limitAliases(limits: Limits): ComplexityEstimator {
  const seen = new Map<object, Set<string>>();
  return ({ field, node }) => {
    const limit = aliasLimitOf(field);
    if (!limit) return;
    const aliases = (seen.get(field) ?? new Set<string>()).add((node.alias ?? node.name).value);
    seen.set(field, aliases);
    if (aliases.size > limits[limit]) {
      throw limitExceeded(limits, limit, `of \`${field.name}\` in a query`);
    }
  };
}

function depthOf(
  selections: SelectionSetNode | undefined,
  fragments: ReadonlyMap<string, SelectionSetNode>,
  known: Map<SelectionSetNode, number>,
): number {
  if (!selections) return 0;
  const depth =
    known.get(selections) ??
    Math.max(
      ...selections.selections.map((selection) =>
        selection.kind === Kind.FRAGMENT_SPREAD
          ? depthOf(fragments.get(selection.name.value), fragments, known)
          : depthOf(selection.selectionSet, fragments, known) +
            Number(selection.kind === Kind.FIELD),
      ),
    );
  known.set(selections, depth);
  return depth;
}

function tooDeep(limits: Limits): Error {
  return limitExceeded(limits, "queryDepth", "levels in a query");
}
