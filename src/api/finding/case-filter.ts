import type { CaseType } from "../../ir/definition.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import type { CaseFilter, TypeFilter } from "../../store/finding/case-filter.js";
import { ALWAYS, type Condition } from "../../store/finding/condition.js";
import { type FactPath, typeAt } from "../../store/finding/fact-values.js";
import { type Search, searchFor } from "../../store/finding/words.js";
import { isDataObject } from "../../values/check-size.js";
import { fieldsOf, isShaped, withoutNull } from "../../values/declarations.js";
import { withNormalNames } from "../../values/fields.js";
import type { Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { normalText, quote } from "../../values/text.js";
import type { Field } from "../../values/type.js";
import type { Fields } from "../../values/value.js";
import { requireName } from "../access/names.js";
import type { Viewpoint } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";
import { badInput, noSuchFact, readWhere } from "./read-where.js";

export interface CaseFilterArgs {
  readonly type?: string | null | undefined;
  readonly facts?: unknown;
  readonly where?: unknown;
  readonly search?: string | null | undefined;
  readonly orderBy?: string | null | undefined;
  readonly descending?: boolean | null | undefined;
  readonly states?: readonly string[] | null | undefined;
  readonly process?: string | null | undefined;
}

/**
 * Checks the arguments of `cases`, and puts each value in its fact's canonical form. A fact that the
 * caller may not read gets the same error as one that does not exist.
 */
export function caseFilter(
  { access, limits }: Pick<Viewpoint, "access" | "limits">,
  args: CaseFilterArgs,
): CaseFilter {
  const { type = null, orderBy = null } = args;
  requireName(access, "case", type, ["type"]);
  requireName(access, "process", args.process);
  const [facts, where] = [args.facts ?? {}, args.where ?? {}];
  if (!isDataObject(facts)) {
    throw new Refusal("BAD_USER_INPUT", "`facts` must be an object of facts by name", ["facts"]);
  }
  const rest = {
    search: readSearch(limits, args.search),
    states: args.states ?? undefined,
    process: args.process ?? undefined,
  };
  const isEmpty = (given: unknown) => isDataObject(given) && Object.keys(given).length === 0;
  if (isEmpty(facts) && isEmpty(where) && orderBy === null) {
    // A type that is no longer declared still has its cases.
    if (type !== null && !rest.search) return { ...rest, types: [{ type, where: ALWAYS }] };
    if (Object.values(rest).every((part) => part === undefined)) return { types: null };
  }

  const linked = access.release?.linked;
  if (!linked) return { types: [] };
  const declared = linked.all("case").filter(({ name }) => name === (type ?? name));
  const seen = declared.filter(({ name }) => access.seesCaseType(name));
  const filterOf = ({ name, fields }: Pick<CaseType, "name" | "fields">): TypeFilter => {
    const readable = fields.filter((field) => access.readsFact(name, field.name));
    const equal = equalTo(linked, readable, withNormalNames(facts));
    return {
      type: name,
      where: { kind: "and", parts: [...equal, readWhere(linked, limits, readable, where)] },
      orderBy: orderBy === null ? undefined : readFactPath(linked, readable, orderBy, "orderBy"),
    };
  };
  if (seen.length === 0) {
    // Whatever names a fact is refused, as it is for any type that lacks the fact.
    filterOf({ name: "", fields: [] });
    return { types: [] };
  }
  const types = thoseThatFit(seen, filterOf);
  if (new Set(types.map((it) => it.orderBy && typeAt(it.orderBy).kind)).size > 1) {
    const names = types.map((it) => it.type).join(" and ");
    throw badInput(["orderBy"], `the fact has different types in ${names}: give a \`type\``);
  }
  return { ...rest, types, descending: args.descending ?? false };
}

/** Two types may give one name to facts of different types. It is enough that one fits. */
export function thoseThatFit<Filter>(
  types: readonly CaseType[],
  filterOf: (type: CaseType) => Filter,
): Filter[] {
  const refusals: Refusal[] = [];
  const filters = types.flatMap((type) => {
    try {
      return [filterOf(type)];
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "BAD_USER_INPUT") throw error;
      refusals.push(error);
      return [];
    }
  });
  if (filters.length > 0) return filters;
  // The type that was meant is likely one that has the fact, or a fact of nearly that name.
  const nearness = ({ message }: Refusal) =>
    message.includes("no such case has a fact") ? Number(message.includes("did you mean")) : 2;
  throw refusals.sort((one, other) => nearness(other) - nearness(one))[0];
}

function readSearch(limits: Limits, text: string | null | undefined): Search | undefined {
  if (!text?.trim()) return undefined;
  if (text.length > limits.searchCharacters) {
    throw limitExceeded(limits, "searchCharacters", "characters in a search");
  }
  return searchFor(text);
}

function equalTo(linked: LinkedProgram, readable: readonly Field[], wanted: object): Condition[] {
  const names = readable.map(({ name }) => name);
  const unknown = Object.keys(wanted).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new Refusal("BAD_USER_INPUT", noSuchFact(unknown, names), ["facts", unknown]);
  }
  const fields = readable.filter(({ name }) => Object.hasOwn(wanted, name));
  try {
    const values = linked.decode({ kind: "struct", fields }, wanted, Date.now()) as Fields;
    return fields.map((field) => {
      const [value = null, test] = [
        values[field.name],
        { path: [field], type: withoutNull(field.type) },
      ];
      return value === null
        ? { kind: "isNull", ...test }
        : { kind: "in", ...test, values: [value] };
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, error.message, ["facts", ...(error.path ?? [])]);
  }
}

/** A fact's name, or `fact.field` for a field of a record. */
export function readFactPath(
  linked: LinkedProgram,
  readable: readonly Field[],
  given: string,
  argument: "orderBy" | "groupBy",
): FactPath {
  const cannot = argument === "orderBy" ? "has no order" : "cannot be grouped by";
  const path: Field[] = [];
  let fields = readable;
  for (const name of normalText(given).split(".", 16)) {
    const field = fields.find((it) => it.name === name);
    if (!field) {
      const known = fields.map((it) => it.name);
      const owner = path.at(-1)?.name;
      const fault = `\`${owner}\` has no field ${quote(name)}${didYouMean(name, known)}`;
      throw badInput([argument], owner === undefined ? noSuchFact(name, known) : fault);
    }
    const type = typeAt([...path, field]);
    if (type.kind === "list") throw badInput([argument], `\`${name}\` is a list, which ${cannot}`);
    path.push(field);
    fields = isShaped(type) ? fieldsOf(type, linked.declarations) : [];
  }
  if (!isShaped(typeAt(path))) return path;
  throw badInput(
    [argument],
    `a record ${cannot}: name one of its fields, as in \`${path[0]!.name}.field\``,
  );
}
