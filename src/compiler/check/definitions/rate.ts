import type { Rate, Skill } from "../../../ir/definition.js";
import { type Clauses, defined, headOf, writtenCount, writtenDuration } from "../clauses.js";
import type { Checker } from "../scope.js";

export function checkRate(
  clauses: Clauses,
  executor: Skill["executor"],
  checker: Checker,
): Rate | undefined {
  const clause = clauses.one("rate");
  if (!clause) return undefined;
  if (executor === "human") {
    const message = "`rate` limits the attempts of workers, and a `human` skill has none";
    checker.report.error("misplaced-clause", headOf(clause), message);
  }
  const count = writtenCount(clause.count, "rate", 1, checker);
  const periodMs = writtenDuration(clause.period, "per", 1, checker);
  if (count === undefined || periodMs === undefined) return undefined;
  return defined({ count, periodMs, shared: clause.shared?.text });
}

/** Skills that count together must agree on what they count up to. */
export function checkSharedRates(skills: readonly Skill[], { catalogue, report }: Checker): void {
  const firsts = new Map<string, Skill>();
  catalogue.all("skill").forEach(({ node }, index) => {
    const { rate } = skills[index]!;
    if (rate?.shared === undefined) return;
    const first = firsts.get(rate.shared) ?? skills[index]!;
    firsts.set(rate.shared, first);
    if (first.rate!.count === rate.count && first.rate!.periodMs === rate.periodMs) return;
    const { span } = node.clauses.find(({ kind }) => kind === "rate")!;
    const message = `${first.name} gives ${rate.shared} another rate`;
    report.error(
      "invalid-clause",
      span,
      message,
      "write the same rate on each skill that shares it",
    );
  });
}
