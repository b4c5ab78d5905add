import {
  getNullableType,
  GraphQLNonNull,
  type GraphQLFieldConfigArgumentMap,
  type GraphQLFieldConfigMap,
} from "graphql";
import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import { caseChanges, changedCase, type CaseChange } from "../case-changes.js";
import type { Context } from "../context.js";
import type { PageArgs } from "../paging.js";
import { CaseResolver } from "../resolvers/cases.js";
import { caseConnectionType, caseFieldNames, caseObjectType } from "./case-type.js";
import type { SchemaSource } from "./catalogue.js";
import { allot } from "./names.js";
import type { CaseSight } from "./sight.js";
import { typeChanges } from "./type-changes.js";
import type { ValueTypes } from "./value-types.js";
import type { WhereTypes } from "./where-types.js";

interface CaseFields {
  readonly queries: GraphQLFieldConfigMap<unknown, Context>;
  readonly subscriptions: GraphQLFieldConfigMap<CaseChange, Context>;
}

const core = new CaseResolver();

/** `booking`, `bookings` and `bookingChanged`: the core's own reads, with the type filled in. */
export function caseFields(
  catalogue: SchemaSource,
  values: ValueTypes,
  wheres: WhereTypes,
  sight: CaseSight,
): CaseFields {
  const { names } = catalogue;
  const type = sight.name;
  const node = caseObjectType(catalogue, values, sight);
  const key = keyArguments(catalogue, values, type);
  const { first, after, search, descending, states, process } = catalogue
    .coreType("Query")
    .toConfig().fields.cases!.args!;
  const where = wheres.ofCase(sight);
  // A key's field may be called `where`.
  const whereName = allot([["where", "where"]], Object.keys(key.args))("where");
  const optionalKey = Object.entries(key.args).map(
    ([name, arg]) => [name, { ...arg, type: getNullableType(arg.type) }] as const,
  );
  return {
    queries: {
      [names.query("one", type)]: {
        type: node,
        description: catalogue.doc(type),
        args: key.args,
        resolve: (_root, args: Fields, context) =>
          core.case(context, { type, key: key.read(args) }),
      },
      [names.query("list", type)]: {
        type: new GraphQLNonNull(caseConnectionType(catalogue, type, node)),
        description: "Newest first, unless `orderBy` is given.",
        args: {
          where: { type: where.input },
          search: search!,
          orderBy: { type: wheres.orderOf(sight) },
          descending: descending!,
          states: states!,
          process: process!,
          first: first!,
          after: after!,
        },
        resolve: (_root, args: Pick<PageArgs, "first" | "after"> & { where?: Value }, context) =>
          core.cases(context, { ...args, type, where: where.read(args.where ?? null) }),
      },
    },
    subscriptions: {
      [names.subscription(type)]: {
        type: new GraphQLNonNull(node),
        description:
          "With a key, that case as it is now and after it changes. With none, each that changes. With `where`, each that changes and matches, and once more when it stops matching.",
        args: { ...Object.fromEntries(optionalKey), [whereName]: { type: where.input } },
        subscribe(_root, { [whereName]: given = null, ...args }: Fields, context) {
          if (Object.keys(args).length === 0) return typeChanges(context, type, where.read(given));
          if (given === null) return caseChanges(context, type, key.read(args));
          throw new Refusal("BAD_USER_INPUT", `give a key or \`${whereName}\`, not both`, [
            whereName,
          ]);
        },
        resolve: (change, _args, context) => changedCase(context, change),
      },
    },
  };
}

function keyArguments(
  catalogue: SchemaSource,
  values: ValueTypes,
  name: string,
): { args: GraphQLFieldConfigArgumentMap; read(args: Fields): string[] } {
  const { linked } = catalogue;
  const caseType = linked.get("case", name);
  const nameOf = caseFieldNames(catalogue, caseType);
  const fields = caseType.key.map((part) => {
    return { name: part, type: caseType.fields.find((field) => field.name === part)!.type };
  });
  const keyType: Type = { kind: "struct", fields };
  return {
    args: Object.fromEntries(fields.map((it) => [nameOf(it.name), values.inputField(name, it)])),
    read(args) {
      const given = caseType.key.map((part) => [part, fieldOf(args, nameOf(part))]);
      const key = linked.decode(keyType, Object.fromEntries(given), Date.now());
      return Object.values(key as Record<string, string | number | boolean>).map(String);
    },
  };
}
