import type { Channel, Skill, Tool } from "../../../ir/definition.js";
import { type CatalogueEntry, fieldsOf } from "../catalogue.js";
import { Clauses, DEFAULT_RETRY, defined } from "../clauses.js";
import { expectType } from "../expressions/check-expression.js";
import { bindSlots, type Checker, createScope } from "../scope.js";
import { withoutTables } from "../table-reads.js";
import { TEXT } from "../types.js";
import { series, ticked } from "../wording.js";
import { checkRate } from "./rate.js";
import { checkGrants } from "./role.js";

const EXECUTORS = ["code", "ai", "hybrid", "human", "external"] as const;
const DEFAULT_TIMEOUT_MS = 60_000;

export function checkSkill(entry: CatalogueEntry<"skill">, checker: Checker): Skill {
  const { name, node, slots, result } = entry;
  const clauses = new Clauses(node.clauses, checker);
  const executor = checkExecutor(entry, clauses, checker);
  const scope = createScope(checker, { description: "a skill" });
  bindSlots(slots, scope);
  const written = clauses.value("instructions");
  const instructions =
    written && withoutTables(scope, "a skill", (inner) => expectType(written, TEXT, inner));
  if (result) scope.names.bindAs({ text: "result", span: node.name.span }, result);
  const usualTimeout = executor === "human" ? undefined : DEFAULT_TIMEOUT_MS;
  return defined({
    kind: "skill",
    name,
    parameters: fieldsOf(slots),
    result,
    executor,
    handler: clauses.one("handler")?.name.text ?? name,
    model: clauses.one("model")?.name.text ?? "default",
    instructions,
    tools: checkGrants(clauses.all("tools"), "tool", checker),
    evidenceRequired: clauses.has("evidence required"),
    timeoutMs: clauses.milliseconds("timeout") ?? usualTimeout,
    retry: { ...DEFAULT_RETRY, ...clauses.retry() },
    concurrency: clauses.count("concurrency"),
    rate: checkRate(clauses, executor, checker),
    unrepeatable: clauses.has("unrepeatable"),
    fresh: clauses.has("fresh"),
    ensure: withoutTables(scope, "an `ensure`", (inner) => clauses.ensure(inner, "result")),
  });
}

function checkExecutor(
  { name, node }: CatalogueEntry<"skill">,
  clauses: Clauses,
  { report }: Checker,
) {
  const written = clauses.one("executor")?.name;
  const executor = EXECUTORS.find((known) => known === written?.text);
  const choice = series(ticked(EXECUTORS), "or");
  if (!written) {
    const hint = `add \`executor\` and one of ${choice}`;
    report.error("missing-executor", node.name.span, `${name} does not say who runs it`, hint);
  } else if (!executor) {
    const hint = report.didYouMean(written.text, () => EXECUTORS) ?? `write ${choice}`;
    report.error("invalid-clause", written.span, `\`${written.text}\` is not an executor`, hint);
  }
  return executor ?? "code";
}

export function checkTool({ name, slots, result }: CatalogueEntry<"tool">): Tool {
  return defined({ kind: "tool", name, parameters: fieldsOf(slots), result });
}

export function checkChannel(
  { name, node, slots }: CatalogueEntry<"channel">,
  checker: Checker,
): Channel {
  const clauses = new Clauses(node.clauses, checker);
  return defined({
    kind: "channel",
    name,
    parameters: fieldsOf(slots),
    title: clauses.text("title"),
    albumMs: clauses.milliseconds("album", 0),
  });
}
