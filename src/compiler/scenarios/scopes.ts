import type { Name } from "../../../grammar/syntax/span.js";
import type { Query } from "../../ir/expression.js";
import { PHOTO_PREFIX } from "../../ir/scenario.js";
import type { Type } from "../../values/type.js";
import { type CatalogueEntry, fieldsOf } from "../check/catalogue.js";
import { soleName, workflowForms } from "../check/expressions/workflow-queries.js";
import { bindSlots, type Checker, createScope, FAULTY } from "../check/scope.js";
import type { Form, CheckScope, Typed } from "../check/scope.js";
import { EVIDENCE, INT, listOf, optionalOf, structOf, TEXT } from "../check/types.js";
import { checkArgumentsOf } from "./arguments.js";

/** The type of case that lines look at. It has no entry if its name had an error. */
export interface Chosen {
  readonly entry: CatalogueEntry<"case"> | undefined;
}

/** No file can declare these names, so none of its enums is taken for one of them. */
const [KIND, REASON] = ["dispatch.kind", "dispatch.reason"];

export const BUILT_IN_ENUMS = new Map([
  [KIND, ["IGNORE", "ASSIGN", "ATTACH"]],
  [REASON, ["NO_MATCH", "AMBIGUOUS", "ALREADY_RUNNING", "NO_ROUTE"]],
]);

function query(ask: Query["ask"], type: Type): Typed {
  return { ir: { op: "query", ask }, type };
}

const DISPATCH = structOf({
  kind: optionalOf({ kind: "enum", name: KIND }),
  reason: optionalOf({ kind: "enum", name: REASON }),
});

const VALUES = new Map([
  ["alerts", query({ for: "alerts" }, INT)],
  ["dispatch", query({ for: "dispatch" }, DISPATCH)],
]);

const photo: Form = (call, scope) => {
  const { fields } = checkArgumentsOf(call, { name: TEXT }, scope);
  const parts = [{ op: "literal", value: PHOTO_PREFIX } as const, ...fields.map((it) => it.value)];
  return { ir: { op: "template", parts }, type: EVIDENCE };
};

function naming(kind: "skill" | "channel", make: (name: string, inputs: Type) => Typed): Form {
  return (call, scope) => {
    const name = soleName(call, kind, scope);
    const entry = name && scope.catalogue.find(name, kind);
    if (!entry) return FAULTY;
    return make(entry.name, listOf({ kind: "struct", fields: fieldsOf(entry.slots) }));
  };
}

const FORMS = Object.entries({
  photo,
  runs: naming("skill", (skill) => query({ for: "runs", skill }, INT)),
  calls: naming("skill", (skill, inputs) => query({ for: "calls", skill }, inputs)),
  sent: naming("channel", (channel, inputs) => query({ for: "sent", channel }, inputs)),
});

export function lineScope(checker: Checker, chosen: Chosen | undefined): CheckScope {
  const { catalogue, report } = checker;
  const explain = ({ text, span }: Name) => {
    if (text !== "case") return false;
    const hint = "choose one with `use CASE(key)`, or `publish` to it";
    report.error("not-available", span, "no case has been chosen yet", hint);
    return true;
  };
  return createScope(checker, {
    description: "a scenario",
    facts: chosen && { entry: chosen.entry, whole: true },
    values: VALUES,
    forms: new Map([...FORMS, ...workflowForms((name) => catalogue.find(name, "workflow"))]),
    explain,
  });
}

/** A parameter called `attempt` hides the number of the attempt. */
export function stubScope(checker: Checker, skill: CatalogueEntry<"skill">): CheckScope {
  const attempt: Typed = { ir: { op: "name", name: "attempt" }, type: INT };
  const scope = createScope(checker, {
    description: "a stub, which sees its skill's parameters and `attempt`",
    values: new Map([["attempt", attempt]]),
    forms: new Map([["photo", photo]]),
  });
  bindSlots(skill.slots, scope);
  return scope;
}
