import type { Type } from "../../../values/type.js";
import type { Choice } from "../../probe.js";
import { declaredChoices, plainChoices } from "../choices.js";
import type { CheckScope } from "../scope.js";
import { INSTANT } from "../types.js";
import { BUILTIN_NAMES } from "./builtins.js";
import { bindingOf, narrowed } from "./name.js";

/** All that can begin an expression here. */
export function choicesInSight(wanted: Type | undefined, scope: CheckScope): Choice[] {
  const { catalogue, known, names, context } = scope;
  const bound = [...names.all(), ...known.stepNames()].map((name) => {
    const { id, type, declared } = bindingOf(name, scope)!;
    const typed = narrowed({ ir: { op: "name", name }, type, paths: [String(id)] }, scope);
    return { name, kind: "value", declared, type: typed.type } as const;
  });
  return [
    ...(wanted?.kind === "enum" ? memberChoices(wanted.name, scope) : []),
    ...bound,
    ...[...(context.values ?? [])].flatMap(([name, { type }]) =>
      plainChoices([name], "value", type),
    ),
    ...plainChoices(context.facts ? ["case"] : [], "value"),
    ...plainChoices(["now"], "value", INSTANT),
    ...declaredChoices(
      catalogue.all("function", "decision", "table", "enum", "const").map(({ node }) => node),
    ),
    ...plainChoices([...(context.forms?.keys() ?? []), ...BUILTIN_NAMES], "function"),
    ...plainChoices(["true", "false", "null", "if", "not"], "keyword"),
  ];
}

export function memberChoices(enumName: string, { catalogue }: CheckScope): Choice[] {
  return Array.from(catalogue.membersOf(enumName), (name) => ({
    name,
    declared: catalogue.get(enumName)?.members.get(name)?.name.span,
    expected: true,
  }));
}
