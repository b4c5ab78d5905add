import type { Name } from "../../../../grammar/syntax/span.js";
import { findDefinition } from "../../../ir/catalog.js";
import type { Program } from "../../../ir/definition.js";
import { factsSetBy } from "../../../ir/facts-set-by.js";
import { factsIn } from "../../../ir/references.js";
import type { Checker } from "../scope.js";
import { roleClauses } from "./role.js";

/** A partner who can put their case under any value gets that value's messages. */
export function warnOfPartnersIndexes(program: Program, checker: Checker): void {
  if (!program.definitions.some((it) => it.kind === "message" && it.by)) return;
  for (const entry of checker.catalogue.all("role")) {
    if (findDefinition(program, "role", entry.name)!.scopes.length === 0) continue;
    for (const { kind, names } of roleClauses(entry, checker).all("begins", "publishes")) {
      for (const name of names) checkMessage(program, name, kind === "begins", checker);
    }
  }
}

function checkMessage(program: Program, name: Name, begins: boolean, { report }: Checker): void {
  const { caseType } = findDefinition(program, "message", name.text)!;
  const { key, indexes = [] } = findDefinition(program, "case", caseType)!;
  const set = factsSetBy(program, name.text, begins ? key : []);
  for (const index of indexes) {
    const fact = factsIn(index.value).find((it) => set.has(it));
    const drawn = program.definitions.find(
      (it) =>
        it.kind === "message" && it.caseType === caseType && it.by === index.name && !it.every,
    );
    if (fact === undefined || !drawn) continue;
    const message = `a partner's ${name.text} sets \`${fact}\`, so they can draw the ${drawn.name} of any \`${index.name}\` to their own ${caseType}`;
    const hint = "index a fact that only your own team sets, for example after a review";
    report.warn("partner-sets-index", name.span, message, hint);
  }
}
