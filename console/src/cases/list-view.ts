import type { CaseType } from "../api/generated";
import type { Json } from "../api/shapes";
import { isEvidence, shapeOf, type Schema } from "../forms/schema";
import { fromText } from "../forms/text";
import { INSTANCE_STATES } from "../words/states";

/* What the list of cases shows. All of it is in the address: `?q=an+phat&f.etd.lt=…&sort=etd`. */

export const OPERATORS = ["eq", "ne", "lt", "lte", "gt", "gte", "empty", "filled"] as const;
export type Operator = (typeof OPERATORS)[number];

const DEFAULT_COLUMNS = 4;
const DEEPEST = 3;

/** A scalar within the facts: `etd`, or `boxes.number`. */
export interface Leaf {
  readonly name: string;
  readonly shape: Schema;
  /** The keys of a `where` that lead to it. */
  readonly steps: readonly string[];
}

export interface Filter {
  readonly parameter: string;
  readonly name: string;
  readonly operator: Operator;
  readonly text: string;
}

export type ListView = ReturnType<typeof readView>;

export function readView(query: URLSearchParams, caseTypes: readonly CaseType[]) {
  const only = caseTypes.length === 1 ? caseTypes[0] : undefined;
  const type = caseTypes.find(({ name }) => name === query.get("type")) ?? only;
  const leaves = type ? leavesOf(type.schema, type.schema, [], []) : [];
  const facts = Object.keys(type?.schema.properties ?? {}).filter((it) => !type!.key.includes(it));
  const isScalar = (fact: string) =>
    leaves.some(({ steps }) => steps.length === 1 && steps[0] === fact);
  const chosen = query.get("columns")?.split(",");
  const columns =
    chosen?.filter((it) => facts.includes(it)) ?? facts.filter(isScalar).slice(0, DEFAULT_COLUMNS);
  const filters = [...query].flatMap(([parameter, text]): Filter[] => {
    const [, name, word] = /^f\.(.+)\.(\w+)$/.exec(parameter) ?? [];
    const operator = OPERATORS.find((it) => it === word);
    return name && operator ? [{ parameter, name, operator, text }] : [];
  });
  const state = INSTANCE_STATES.find((it) => it === query.get("state"));
  const variables = {
    type: type?.name,
    search: query.get("q"),
    process: query.get("process"),
    states: state && [state],
    where: filters.length > 0 ? { and: filters.map((it) => testOf(it, leaves)) } : null,
    orderBy: query.get("sort"),
    descending: query.has("descending"),
  };
  return { type, leaves, facts, isScalar, columns, filters, state, variables };
}

export function operatorsFor({ shape, steps }: Leaf, isOptional: boolean): Operator[] {
  const hasOrder = shape.type !== "boolean" && !shape.enum && !isEvidence(shape);
  return OPERATORS.filter((it) => {
    if (it === "empty" || it === "filled") return isOptional || steps.length > 1;
    return hasOrder || it === "eq" || it === "ne";
  });
}

export function leavesOf(schema: Schema, root: Schema, names: string[], steps: string[]): Leaf[] {
  const { shape } = shapeOf(schema, root);
  if (shape.items) return leavesOf(shape.items, root, names, [...steps, "some"]);
  if (!shape.properties) return [{ name: names.join("."), shape, steps }];
  if (names.length === DEEPEST) return [];
  return Object.entries(shape.properties).flatMap(([name, field]) =>
    leavesOf(field, root, [...names, name], [...steps, name]),
  );
}

/** A fact that the type lacks is passed on, for the server to say so. */
function testOf({ name, operator, text }: Filter, leaves: readonly Leaf[]): Json {
  const { shape = {}, steps = name.split(".") } = leaves.find((it) => it.name === name) ?? {};
  const test: Json =
    operator === "empty" || operator === "filled"
      ? { isNull: operator === "empty" }
      : { [operator]: fromText(text, shape) };
  return steps.reduceRight<Json>((inner, step) => ({ [step]: inner }), test);
}
