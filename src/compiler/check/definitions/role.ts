import { ROLE_WORDS } from "../../../../grammar/rules/clause-rules.js";
import type { ClauseOf } from "../../../../grammar/syntax/statement.js";
import type { Role } from "../../../ir/definition.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { CatalogueEntry, Slot } from "../catalogue.js";
import { slotChoices } from "../choices.js";
import { Clauses, defined, writtenCount } from "../clauses.js";
import { findFact } from "../expressions/paths.js";
import type { Checker } from "../scope.js";
import { isOneOf, UNKNOWN } from "../types.js";
import { withYieldedNames } from "../yielding-words.js";
import { checkAlertChannels } from "./role-alerts.js";
import { checkEvaluates } from "./role-evaluates.js";

type Facts = ReadonlyMap<string, readonly Slot[]>;

/** A role is not tied to one case type, so it may name a fact of any. */
export function factNames({ catalogue }: Checker): Facts {
  const facts = new Map<string, Slot[]>();
  for (const [name, slot] of catalogue.all("case").flatMap(({ slots }) => [...slots])) {
    const slots = facts.get(name) ?? [];
    slots.push(slot);
    facts.set(name, slots);
  }
  return facts;
}

/** What each of a role's lists names, if not facts. */
const LISTED = {
  tools: "tool",
  channels: "channel",
  publishes: "message",
  begins: "message",
  tables: "table",
  supervises: "role",
  "alerts to": "channel",
} as const;

type GrantWord = keyof typeof LISTED;

export function roleClauses({ node }: CatalogueEntry<"role">, checker: Checker): Clauses {
  const { catalogue } = checker;
  const clauses = withYieldedNames(node.clauses, (list, name) =>
    list === "evaluates"
      ? catalogue.all("decision", "function").some((entry) => entry.name === name)
      : list in LISTED
        ? catalogue.all(LISTED[list as GrantWord]).some((entry) => entry.name === name)
        : catalogue.all("case").some(({ slots }) => slots.has(name)),
  );
  return new Clauses(clauses, checker);
}

export function checkRole(entry: CatalogueEntry<"role">, facts: Facts, checker: Checker): Role {
  const clauses = roleClauses(entry, checker);
  // Left out when empty, so that a role without the clause keeps its version.
  const optional = (word: GrantWord) =>
    clauses.has(word) ? checkGrants(clauses.all(word), LISTED[word], checker) : undefined;
  const tables = optional("tables");
  return defined({
    kind: "role",
    name: entry.name,
    owner: clauses.text("owner"),
    scopes: checkScopes(clauses.all("scope"), checker),
    reads: checkFacts(clauses.all("reads"), facts, checker),
    writes: checkFacts(clauses.all("writes"), facts, checker),
    tools: checkGrants(clauses.all("tools"), "tool", checker),
    channels: checkGrants(clauses.all("channels"), "channel", checker),
    publishes: checkGrants(clauses.all("publishes"), "message", checker),
    begins: optional("begins"),
    tables,
    evaluates: checkEvaluates(entry, clauses, tables, checker),
    supervises: optional("supervises"),
    alertsTo: checkAlertChannels(clauses, checker),
    contextMessages: clauses.count("context", 0) ?? 0,
    budget: checkBudget(clauses.all("budget"), checker),
  });
}

export function checkGrants(
  clauses: readonly ClauseOf<GrantWord>[],
  kind: (typeof LISTED)[GrantWord],
  { catalogue }: Checker,
): string[] {
  const entries = clauses.flatMap(({ names }) => names).map((name) => catalogue.find(name, kind));
  return [...new Set(entries.flatMap((entry) => entry?.name ?? []))];
}

function checkFacts(
  clauses: readonly ClauseOf<"reads" | "writes">[],
  facts: Facts,
  { catalogue, report }: Checker,
): Role["reads"] {
  const names = clauses.flatMap((clause) => (clause.names === "*" ? [] : clause.names));
  for (const { text, span } of names) {
    for (const { node, field } of facts.get(text) ?? [])
      report.refer(span, node.name.span, field.type);
    report
      .probeAt({ text })
      ?.offer(catalogue.all("case").flatMap(({ slots }) => slotChoices(slots)));
    if (facts.has(text) || catalogue.brokenKinds.has("case") || catalogue.isBroken(text)) continue;
    const hint = report.didYouMean(text, () => [...facts.keys(), ...ROLE_WORDS]);
    report.error("unknown-fact", span, `no case has a fact \`${text}\``, hint);
  }
  if (clauses.some((clause) => clause.names === "*")) return "*";
  return [...new Set(names.map(({ text }) => text))];
}

function checkScopes(clauses: readonly ClauseOf<"scope">[], checker: Checker): Role["scopes"] {
  const { catalogue, report } = checker;
  const scoped = new Set<string>();
  return clauses.map(({ caseType, fact }) => {
    const slot = findFact(fact, catalogue.find(caseType, "case"), checker);
    const type = withoutNull(slot?.field.type ?? UNKNOWN);
    if (type !== UNKNOWN && type.kind !== "enum" && !isOneOf(type, ["Text", "Code", "Int"])) {
      const message = `\`${fact.text}\` is ${describeType(type)}, which cannot equal a party`;
      report.error("invalid-scope", fact.span, message, "scope the role by a Text or a Code");
    }
    if (scoped.has(caseType.text)) {
      report.error("duplicate-clause", caseType.span, `${caseType.text} already has a \`scope\``);
    }
    scoped.add(caseType.text);
    return { caseType: caseType.text, fact: fact.text };
  });
}

function checkBudget(clauses: readonly ClauseOf<"budget">[], checker: Checker): Role["budget"] {
  const { report } = checker;
  const given = new Map<string, number | undefined>();
  for (const { unit, value, span } of clauses.flatMap(({ amounts }) => amounts)) {
    if (given.has(unit)) report.error("duplicate-clause", span, `\`${unit}\` is given twice`);
    given.set(unit, writtenCount(value, "budget", 0, checker));
  }
  return defined({ calls: given.get("calls"), tokens: given.get("tokens") });
}
