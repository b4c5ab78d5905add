import {
  getNullableType,
  GraphQLNonNull,
  type GraphQLFieldConfigArgumentMap,
  type GraphQLFieldConfigMap,
} from "graphql";
import { fieldOf } from "../../values/fields.js";
import type { Type } from "../../values/type.js";
import type { Fields } from "../../values/value.js";
import { caseChanges, changedCase, type CaseChange } from "../case-changes.js";
import type { Context } from "../context.js";
import type { PageArgs } from "../paging.js";
import { CaseResolver } from "../resolvers/cases.js";
import { caseConnectionType, caseFieldNames, caseObjectType } from "./case-type.js";
import type { Catalogue } from "./catalogue.js";
import type { CaseSight } from "./sight.js";
import { typeChanges } from "./type-changes.js";
import type { ValueTypes } from "./value-types.js";

interface CaseFields {
  readonly queries: GraphQLFieldConfigMap<unknown, Context>;
  readonly subscriptions: GraphQLFieldConfigMap<CaseChange, Context>;
}

const core = new CaseResolver();

/** `booking`, `bookings` and `bookingChanged`: the core's own reads, with the type filled in. */
export function caseFields(catalogue: Catalogue, values: ValueTypes, sight: CaseSight): CaseFields {
  const { names } = catalogue;
  const type = sight.name;
  const node = caseObjectType(catalogue, values, sight);
  const key = keyArguments(catalogue, values, type);
  const { first, after } = catalogue.coreType("Query").toConfig().fields.cases!.args!;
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
        description: "Newest first.",
        args: { first: first!, after: after! },
        resolve: (_root, page: PageArgs, context) => core.cases(context, page, type),
      },
    },
    subscriptions: {
      [names.subscription(type)]: {
        type: new GraphQLNonNull(node),
        description:
          "With a key, that case as it is now and after it changes. With none, each that changes.",
        args: Object.fromEntries(optionalKey),
        subscribe: (_root, args: Fields, context) =>
          Object.keys(args).length === 0
            ? typeChanges(context, type)
            : caseChanges(context, type, key.read(args)),
        resolve: (change, _args, context) => changedCase(context, change),
      },
    },
  };
}

function keyArguments(
  catalogue: Catalogue,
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
