import type { Name } from "../../../../grammar/syntax/span.js";
import { findDefinition } from "../../../ir/catalog.js";
import type { Process, Program, Role } from "../../../ir/definition.js";
import { usesOf } from "../../../ir/references.js";
import { nodesOf } from "../../../ir/tree.js";
import type { Checker } from "../scope.js";
import { roleClauses } from "./role.js";

/** Whether each role can do what its `begins` and `publishes` promise. It needs a whole program. */
export function checkBeginnings(program: Program, checker: Checker): void {
  for (const entry of checker.catalogue.all("role")) {
    const role = findDefinition(program, "role", entry.name)!;
    for (const { kind, names } of roleClauses(entry, checker).all("begins", "publishes")) {
      const check = kind === "begins" ? checkBegun : checkPublished;
      for (const message of names) check(program, role, message, checker);
    }
  }
}

function checkBegun(program: Program, role: Role, { text, span }: Name, { report }: Checker): void {
  const { caseType, by } = findDefinition(program, "message", text)!;
  if (by !== undefined) {
    const message = `${text} finds a live ${caseType} by \`${by}\`, so it cannot begin a new one`;
    report.error("invalid-begins", span, message, `write \`publishes ${text}\``);
  } else if (!role.scopes.some((scope) => scope.caseType === caseType)) {
    const message = `${role.name} has no \`scope\` on ${caseType}, so a new case could not be a member's`;
    const hint = `add \`scope ${caseType}.fact\`; or, for a team of your own, write \`publishes ${text}\``;
    report.error("invalid-begins", span, message, hint);
  } else if (!processesOf(program, caseType).some((process) => beginsOn(process, [text]))) {
    const hint = `add \`begin on ${text}\` to a process; or, for cases that exist, write \`publishes ${text}\``;
    report.error("invalid-begins", span, `no process begins on ${text}`, hint);
  }
}

function checkPublished(program: Program, role: Role, name: Name, { report }: Checker): void {
  const { caseType } = findDefinition(program, "message", name.text)!;
  const fact = role.scopes.find((scope) => scope.caseType === caseType)?.fact;
  if (fact === undefined || role.begins?.includes(name.text)) return;
  if (findDefinition(program, "case", caseType)!.key.includes(fact)) return;

  const processes = processesOf(program, caseType);
  const others = processes.filter((process) => !beginsOn(process, [name.text]));
  const isOfUse =
    others.length === processes.length ||
    processes.some((process) => usesOf(program, process).receives.has(name.text)) ||
    // Another process gives the case to a partner, on which this message then begins its own.
    others.some((process) => setsScope(program, process, fact));
  if (isOfUse) return;
  const message = `${name.text} can only begin a ${caseType}, and ${role.name} may publish only to one that is already its own`;
  report.warn("publishes-cannot-begin", name.span, message, `write \`begins ${name.text}\``);
}

function setsScope(program: Program, process: Process, fact: string): boolean {
  const begun = program.definitions.flatMap((it) => (it.kind === "role" && it.begins) || []);
  return (
    beginsOn(process, begun) ||
    usesOf(program, process).writes.has(fact) ||
    nodesOf(process.rules.flatMap(({ body }) => body)).some(
      (node) => node.node === "effect" && node.kind === "set" && node.fact === fact,
    )
  );
}

function processesOf({ definitions }: Program, caseType: string): Process[] {
  return definitions.filter((it) => it.kind === "process").filter((it) => it.caseType === caseType);
}

function beginsOn({ rules }: Process, messages: readonly string[]): boolean {
  return rules.some(({ trigger }) => trigger.on === "begin" && messages.includes(trigger.message));
}
