import { describeType } from "../../values/describe-type.js";
import { adviseOn } from "./advice.js";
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
  const hint = adviseOn(objection);
  if (from === "rows") return { code, message: `${change}, and ${describeRows(objection)}`, hint };
  if (typeof from === "string") return { code, message: `${change}, and ${STORED[from]}`, hint };
  const count = from.instances === 1 ? "1 live instance" : `${from.instances} live instances`;
  const verb = VERBS[subject.kind][older];
  const manner = problem.cause === "removed" || problem.cause === "dropped" ? "it" : "it as it was";
  return {
    code,
    message: `${change}, and ${count} of ${from.process} on release ${from.release} may still ${verb} ${manner}`,
    hint,
  };
}

function describeRows({ at, problem }: Objection): string {
  const { version, rows } = at!;
  const place = `${rows.length === 1 ? "row" : "rows"} ${rows.join(" and ")} of its version ${version}`;
  if (problem.cause !== "key") return `${place} could not be read that way`;
  return rows.length === 1 ? `no look-up could find ${place}` : `one look-up could find ${place}`;
}

const STORED = {
  cases: "stored cases could not be read that way",
  "live cases": "cases with live instances still hold a value in it",
  "kept messages": "messages that are still on offer could not be read that way",
};

const VERBS = {
  case: { reads: "read", writes: "write" },
  message: { reads: "receive", writes: "publish" },
  table: { reads: "read", writes: "load" },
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
      return `${name} loses the member ${problem.member}`;
    case "ensure": {
      const fields = problem.fields.map((field) => `\`${field}\``).join(" and ");
      return `${name} ${forwards ? "has a new" : "loses an"} \`ensure\` on ${fields}`;
    }
    case "dropped":
    case "removed":
      return `${name} is removed`;
    case "key":
      if (subject.kind === "table") return `the key or the ranges of ${name} change`;
      return `the key of \`${subject.name}\` (${problem.path.join(", ")}) changes`;
    case "moved":
      return `${name} moves to another case`;
    case "unreadable":
      return `${name} is declared differently from when it was stored`;
  }
}
