import type { Decision } from "../../ir/definition.js";
import { type Declarations, withoutNull } from "../../values/declarations.js";
import type { Value } from "../../values/value.js";
import { EvaluationError } from "../evaluation-error.js";

/** An argument that its enum gained in a later release. No proof of the decision covers it. */
export interface NewMember {
  readonly position: number;
  readonly enumeration: string;
  readonly member: string;
}

/** Undefined for a decision with no enum among its parameters, which then pays nothing. */
export function newMemberFinder({ parameters }: Decision, declarations: Declarations) {
  const enums = parameters.flatMap(({ type: declared }, position) => {
    const type = withoutNull(declared);
    if (type.kind !== "enum") return [];
    const known = new Set<Value>([null, ...declarations.members(type.name)]);
    return [{ position, enumeration: type.name, known }];
  });
  if (enums.length === 0) return undefined;
  return (args: readonly Value[]): NewMember | undefined => {
    for (const { position, enumeration, known } of enums) {
      const member = args[position] ?? null;
      if (!known.has(member)) return { position, enumeration, member: member as string };
    }
    return undefined;
  };
}

/** `problem` reads on into the member's name. */
export function mustMigrate(problem: string, member: string, enumeration: string): EvaluationError {
  return new EvaluationError(
    `${problem} ${member}, which a later release added to ${enumeration}: ` +
      "migrate this instance (`waybill migrate`), and then resume it",
  );
}
