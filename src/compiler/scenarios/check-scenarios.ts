import type { ParsedFile } from "../../../grammar/parse.js";
import type * as syntax from "../../../grammar/syntax/scenario.js";
import type { Definition } from "../../ir/definition.js";
import type { Line, Scenario } from "../../ir/scenario.js";
import type { Checker } from "../check/scope.js";
import { checkLine, chosenBy } from "./lines.js";
import { BUILT_IN_ENUMS, type Chosen, lineScope } from "./scopes.js";
import { Subjects } from "./subjects.js";

/** Checks and lowers the scenarios, in order of path and position. */
export function checkScenarios(
  files: readonly ParsedFile[],
  definitions: readonly Definition[],
  checker: Checker,
): Scenario[] {
  const nodes = files.flatMap((file) => file.declarations).filter((it) => it.kind === "scenario");
  if (nodes.length === 0) return [];
  for (const [name, members] of BUILT_IN_ENUMS) checker.catalogue.builtInEnums.set(name, members);
  const subjects = new Subjects(definitions, checker);
  const [only, other] = checker.catalogue.all("case");

  return nodes.map((node) => {
    let chosen: Chosen | undefined = only && !other ? { entry: only } : undefined;
    const lines = node.lines.flatMap((line): Line[] => {
      const scope = lineScope(checker, chosen);
      const action = checkLine(line, subjects, scope);
      const caseType = chosen?.entry?.name;
      chosen = chosenBy(line, checker) ?? chosen;
      const number = checker.report.lineOf(line.span);
      const text = checker.report.textOf(line.span);
      return action ? [{ number, text, caseType, action }] : [];
    });
    return { name: nameOf(node, checker), path: node.span.path, lines };
  });
}

function nameOf({ title }: syntax.Scenario, { report }: Checker): string {
  const parts = title.kind === "text" ? title.parts : [];
  const plain = parts.filter((part) => typeof part === "string");
  if (plain.length < parts.length) {
    report.error("not-constant", title.span, "a scenario's name is plain text, with no `${…}`");
  }
  return plain.join("").normalize();
}
