import type { Objection } from "./objections.js";

const MIGRATE = "`waybill migrate --all --apply --reason TEXT`";
const ADD_BESIDE = "add an optional or defaulted field with a new name, and use that instead";

/** Steps that lead to a deploy that is accepted. None of them needs the release that was refused. */
export function adviseOn(objection: Objection): string {
  const alternative = waitingFor(objection);
  return `${stepsAround(objection)}. Or deploy this once ${alternative}`;
}

function stepsAround({ subject, problem, older, from }: Objection): string {
  const isFact = subject.kind === "case" && problem.path.length > 0;
  const clear = isFact ? "clear it in live cases that hold a value (`correctFacts`), " : "";
  const inTwoDeploys = (first: string) =>
    `first deploy a release that ${first}, then run ${MIGRATE}, ${clear}and then deploy this`;
  const isWritten = older === "writes";
  switch (problem.cause) {
    case "key":
    case "moved":
      return `keep \`${subject.name}\` as it is, declare a ${subject.kind} with a new name beside it, and move new work to that`;
    case "absent":
      if (isWritten) return "make it optional or give it a default";
      return inTwoDeploys("keeps the field, gives it a default and no longer uses it");
    case "removed":
    case "dropped":
      if (typeof from === "string") return "keep it declared, and stop using it";
      return inTwoDeploys("keeps it declared and no longer uses it");
    case "member":
      return `keep ${problem.member} in the enum, and stop using it`;
    case "null":
      return isWritten
        ? "keep it optional or give it a default"
        : `leave it as it is, ${ADD_BESIDE}`;
    case "ensure":
      if (!isWritten) return `keep the \`ensure\`, ${ADD_BESIDE}`;
      return "check it in a process rule or a review, or put the `ensure` on a new optional field";
    case "type":
    case "unreadable":
      return `leave it as it was, ${ADD_BESIDE}`;
  }
}

function waitingFor({ subject, from, problem: { cause } }: Objection): string {
  if (typeof from !== "string") return `the instances on release ${from.release} have ended`;
  if (from === "kept messages") return "the `keep` of those messages has run out";
  if (from === "live cases") return "those instances have ended, or `correctFacts` has cleared it";
  // A correction is made under the release in force, so it cannot give a value a new field or type.
  const canCorrect = cause === "member" || cause === "null" || cause === "ensure";
  const corrected = canCorrect ? "have been corrected (`correctFacts`), or " : "";
  if (from === "rows") {
    const load = `waybill table load ${subject.name} FILE`;
    if (canCorrect || cause === "key") return `you have loaded rows that fit it (\`${load}\`)`;
    return `you have emptied the table (\`${load} --allow-empty\`); look-ups then find nothing until you load it again`;
  }
  return `those cases ${corrected}have ended and been pruned (\`waybill db prune --older-than AGE\`)`;
}
