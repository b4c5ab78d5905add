import type { Problem } from "../../ir/compatibility.js";
import { describeType } from "../../values/describe-type.js";
import type { Objection } from "./objections.js";

export interface Wording {
  readonly code: string;
  readonly message: string;
  readonly hint: string;
}

export function wordObjection(objection: Objection): Wording {
  const { subject, problem, older, from } = objection;
  const code = `incompatible-${subject.kind}`;
  const change = describeChange(objection);
  if (typeof from === "string") {
    const message = `${change}, and ${STORED[from]}`;
    return { code, message, hint: `${safeSteps(objection)}${clearing(objection)}` };
  }
  const count = from.instances === 1 ? "1 live instance" : `${from.instances} live instances`;
  const verb = VERBS[subject.kind][older];
  const manner = problem.cause === "removed" || problem.cause === "dropped" ? "it" : "it as it was";
  return {
    code,
    message: `${change}, and ${count} of ${from.process} on release ${from.release} may still ${verb} ${manner}`,
    hint: `${safeSteps(objection)}. Or deploy this once the instances on release ${from.release} have ended or been migrated (\`waybill migrate ${from.process}\`)`,
  };
}

const STORED = {
  cases: "stored cases could not be read that way",
  "live cases": "cases with live instances still hold a value in it",
  "kept messages": "messages that are still on offer could not be read that way",
};

const VERBS = {
  case: { reads: "read", writes: "write" },
  message: { reads: "receive", writes: "publish" },
};

/** Always from the older side to the new, whichever of them is the writer. */
function describeChange({ subject, problem, older }: Objection): string {
  const name = `\`${[subject.name, ...problem.path].join(".")}\``;
  const forwards = older === "writes";
  switch (problem.cause) {
    case "type": {
      const types = [describeType(problem.written), describeType(problem.read)];
      return `${name} changes from ${(forwards ? types : types.reverse()).join(" to ")}`;
    }
    case "null":
      return `${name} ${forwards ? "may no longer" : "may now"} be null`;
    case "absent":
      return `${name} ${forwards ? "is new and required" : "is removed"}`;
    case "member":
      return `${name} ${forwards ? "loses" : "gains"} the member ${problem.member}`;
    case "ensure": {
      const fields = problem.fields.map((field) => `\`${field}\``).join(" and ");
      return `${name} ${forwards ? "has a new" : "loses an"} \`ensure\` on ${fields}`;
    }
    case "dropped":
    case "removed":
      return `${name} is removed`;
    case "key":
      return `the key of \`${subject.name}\` (${problem.path.join(", ")}) changes`;
    case "moved":
      return `${name} moves to another case`;
    case "unreadable":
      return `${name} is declared differently from when it was stored`;
  }
}

function safeSteps({ subject, problem, older }: Objection): string {
  if (problem.cause === "key" || problem.cause === "moved") {
    return `declare a ${subject.kind} with a new name beside \`${subject.name}\`, and move new work to it`;
  }
  if (problem.cause === "absent" && older === "writes")
    return "make it optional or give it a default";
  if (problem.cause === "null" && older === "writes")
    return "keep it optional or give it a default";
  if (problem.cause === "member" && older === "writes") {
    return `keep ${problem.member} in the enum for now, and stop using it`;
  }
  if (problem.cause === "ensure" && older === "writes") {
    return "check it in a process rule or a review for now, or put the `ensure` on a new optional field";
  }
  if (isRemoval(problem))
    return "keep it declared for now, and deploy a release that no longer uses it";
  return "leave it as it is, add an optional or defaulted field with a new name, move its uses there, and remove the old one in a later deploy";
}

function isRemoval({ cause }: Problem): boolean {
  return cause === "removed" || cause === "dropped" || cause === "absent";
}

function clearing({ from, problem }: Objection): string {
  if (from === "kept messages") return ". Or deploy this once their `keep` has run out";
  if (from === "live cases") {
    return ". Deploy this once those instances have ended, or `correctFacts` has cleared it";
  }
  const canCorrect = problem.cause !== "key" && problem.cause !== "removed";
  const correct = canCorrect ? "corrected (`correctFacts`) or " : "";
  return `. Or deploy this once those cases have been ${correct}pruned (\`waybill db prune\`)`;
}
