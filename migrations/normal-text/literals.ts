import type { Declared } from "./declared.js";
import type { Definition, Expression, Part } from "./ir.js";
import { type Json, record, type Type, withoutNull } from "./spelling.js";

type Maybe = Type | undefined;
type Names = ReadonlyMap<string, Maybe>;

const CODE: Type = { kind: "Code" };

const listOf = (item: Maybe): Maybe => item && { kind: "list", item };
const itemOf = (list: Maybe): Maybe => withoutNull(list)?.item;
const withName = (names: Names, name: string | undefined, type: Maybe): Names =>
  name === undefined ? names : new Map(names).set(name, type);

/**
 * Respells a definition's literals in place, and notes the types of its names. A literal does not
 * say whether it is a `Code` or a `Text`, so that is worked out from where it stands.
 */
export function respellLiterals(definition: Definition, declared: Declared): void {
  const { parameters = [], fields = [], rules, rows, result } = definition;
  const facts = record(definition.caseType);
  const bind = (names: Names, name: string | undefined, type: Maybe): Names => {
    if (name !== undefined && type) declared.bind(definition.name, name, type);
    return withName(names, name, type);
  };

  /** Gives the expression's type, where the expression itself tells it. */
  function expression(it: Expression | undefined, names: Names, expected?: Type): Maybe {
    const part = (inner: Expression | undefined, type?: Type) => expression(inner, names, type);
    /** Of parts that have one type. Any of them may tell it to the others. */
    const alike = (parts: (Expression | undefined)[], given: Maybe): Maybe => {
      const told = parts.map((inner) => part(inner, given));
      const type = given ?? told.find((each) => each !== undefined);
      if (!given && type) parts.forEach((inner, at) => told[at] ?? part(inner, type));
      return type;
    };
    if (!it) return undefined;
    switch (it.op) {
      case "literal":
        it.value = declared.respell(it.value, expected);
        return undefined;
      case "name":
        return names.has(it.name) ? names.get(it.name) : steps.get(it.name);
      case "fact":
        return declared.fieldOf(facts, it.name)?.type;
      case "field":
        return declared.fieldOf(part(it.of), it.name)?.type;
      case "index":
        part(it.index);
        return itemOf(part(it.of, listOf(expected)));
      case "list":
        return listOf(alike(it.items!, itemOf(expected)));
      case "record": {
        const told = it.fields!.flatMap(({ name, value }) => {
          const type = part(value, declared.fieldOf(expected, name)?.type);
          return type ? { name, type } : [];
        });
        return told.length === it.fields!.length ? { kind: "struct", fields: told } : undefined;
      }
      case "if":
        part(it.condition);
        return alike([it.whenTrue, it.whenFalse], expected);
      case "coalesce":
      case "concat":
        return alike([it.left, it.right], expected);
      case "equal":
      case "compare":
        alike([it.left, it.right], it.kind === "Code" ? CODE : undefined);
        return undefined;
      case "in": {
        const item = part(it.left);
        const list = part(it.right, listOf(item));
        if (!item && list) part(it.left, itemOf(list));
        return undefined;
      }
      case "convert":
        part(it.of, it.from);
        return it.to;
      case "call": {
        const callee = declared.find("decision", it.name) ?? declared.find("function", it.name);
        it.args!.forEach((argument, at) => part(argument, callee?.parameters?.[at]?.type));
        const collects = callee?.policy === "collect" || callee?.policy === "collect priority";
        return collects ? listOf(callee.result) : callee?.result;
      }
      case "builtin":
        return builtin(it, names, expected);
      default:
        for (const inner of [it.of, it.left, it.right, ...(it.parts ?? [])]) part(inner);
        return undefined;
    }
  }

  function builtin({ name, args = [], lambda, type }: Expression, names: Names, expected: Maybe) {
    const aggregates = name === "sum" || name === "min" || name === "max";
    const given = !aggregates ? type : lambda ? undefined : listOf(type);
    const [first] = args.map((it, at) => expression(it, names, at === 0 ? given : undefined));
    const inner = withName(names, lambda?.parameter, itemOf(given ?? first));
    const yields = aggregates ? type : name === "map" ? itemOf(expected) : undefined;
    const body = expression(lambda?.body, inner, yields);
    if (name === "map") return listOf(body);
    if (name === "find") return itemOf(type);
    if (name === "code") return CODE;
    return aggregates || name === "filter" || name === "distinct" ? type : undefined;
  }

  /** A step's name is unique in its workflow, and is in sight outside its block. */
  const steps = new Map<string, Maybe>();

  function expectedOf(owner: Part, key: string, step: Maybe, fan: Maybe): Maybe {
    const { skill, workflow, channel, message, outcome, fact } = owner;
    if (key === "input") return declared.inputOf(skill ? "skill" : "workflow", skill ?? workflow);
    if (key === "output") return declared.outputOf(definition.name, outcome);
    if (key === "candidate") return step;
    if (key === "list") return listOf(owner.itemType);
    if (key === "payload") {
      return channel ? declared.inputOf("channel", channel) : record(message as string);
    }
    if (key !== "value") return undefined;
    if (owner.kind === "yield") return itemOf(fan);
    return fact === undefined ? owner.type : declared.fieldOf(facts, fact)?.type;
  }

  /** Any part of a definition. `step` and `fan` are the result types of those around it. */
  function walk(it: unknown, names: Names, step?: Type, fan?: Type): void {
    if (Array.isArray(it)) {
      let inBlock = names;
      for (const part of it as (Part | null)[]) {
        walk(part, inBlock, step, fan);
        if (part?.node === "let") inBlock = bind(inBlock, part.name, part.type);
      }
      return;
    }
    if (typeof it !== "object" || it === null) return;
    const part = it as Part;
    const isStep = part.node === "do" || part.node === "fan";
    if (isStep) {
      steps.set(part.name!, part.type);
      bind(names, part.name, part.type);
    }
    if (part.over?.itemType) bind(names, `${part.name}.item`, part.over.itemType);
    let inner = bind(names, part.item, part.itemType ?? itemOf(expression(part.list, names)));
    if (typeof part.message === "string") inner = withName(inner, "it", record(part.message));
    if (part.kind === "review") inner = withName(inner, "it", step);
    for (const [key, value] of Object.entries(part) as [string, Expression | undefined][]) {
      if (value?.op) expression(value, inner, expectedOf(part, key, step, fan));
      else walk(value, inner, isStep ? part.type : step, part.over ? part.type : fan);
    }
  }

  let names: Names = new Map([["result", result]]);
  for (const { name, type } of [...parameters, ...fields]) names = bind(names, name, type);
  respellDefaults(definition, declared);
  if (rules) {
    for (const rule of rules)
      walk(rule, withName(names, rule.as, declared.occasionOf(rule.trigger)));
  } else if (rows) {
    for (const row of rows) {
      expression(row.result, names, result);
      row.cells.forEach((cell, at) => {
        for (const constant of cell?.tests.flatMap((test) => [test, test.from, test.to]) ?? []) {
          if (constant) constant.value = declared.respell(constant.value, parameters[at]?.type);
        }
      });
    }
    expression(definition.otherwise, names, result);
  } else if (definition.kind === "function") {
    expression(definition.body as Expression, names, result);
  } else {
    walk(definition, names);
  }
}

/** Of every field and parameter, wherever its type is written. */
function respellDefaults(it: unknown, declared: Declared): void {
  if (typeof it !== "object" || it === null || (it as Expression).op === "literal") return;
  const { default: fallback, ...field } = it as { default?: Json; type?: Type };
  if (fallback !== undefined)
    Object.assign(it, { default: declared.respell(fallback, field.type) });
  for (const part of Object.values(field)) respellDefaults(part, declared);
}
