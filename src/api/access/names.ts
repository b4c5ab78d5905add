import {
  namesEverOf,
  requireEverNamed,
  spellingsOfSteps,
  splitWorkflow,
  unknownName,
} from "../../ir/names.js";
import { calledBy } from "../../ir/references.js";
import { isBuiltInCase } from "../../kernel/messages/address.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { suggest } from "../../values/suggest.js";
import type { Access } from "./access.js";

type FilterKind = "case" | "process" | "workflow" | "decision" | "role" | "step" | "channel";

/**
 * Refuses a misspelt name in an argument, if one is given and anything has been deployed.
 *
 * A member must not learn whether a name that is hidden from them exists. So their name is judged
 * only by those that they see: it is refused if it is close to one, and otherwise matches nothing.
 */
export function requireName(
  access: Access,
  kind: FilterKind,
  name: string | null | undefined,
  path: readonly string[] = [kind],
): void {
  const { release } = access;
  if (typeof name !== "string" || !release || (kind === "case" && isBuiltInCase(name))) return;
  if (access.readsAll) {
    // A router runs as a process.
    return requireEverNamed(release, kind === "process" ? [kind, "router"] : [kind], name, path);
  }
  const seen = namesSeen(access, release, kind);
  if (!seen.includes(name) && suggest(name, seen)) throw unknownName(kind, name, seen, path);
}

export function namesSeen(access: Access, release: LinkedRelease, kind: FilterKind): string[] {
  const { linked } = release;
  const ofSeenCase = ({ caseType }: { caseType: string }) => access.seesCaseType(caseType);
  const namesOf = (definitions: readonly { name: string }[]) => definitions.map(({ name }) => name);
  const own = () =>
    linked.all("workflow").filter((it) => ofSeenCase(it) && access.worksFor(it.owner));
  switch (kind) {
    case "case":
      return access.memberships.map(({ caseType }) => caseType);
    case "process":
      return namesOf(linked.all("process").filter(ofSeenCase));
    case "workflow":
      return namesOf(linked.all("workflow").filter(ofSeenCase));
    case "decision":
      return namesOf(calledBy(release.program, own()).filter((it) => it.kind === "decision"));
    case "role": {
      const owners = linked.all("workflow").flatMap((it) => (ofSeenCase(it) ? it.owner : []));
      return [...namesOf(access.roles), ...owners];
    }
    case "channel":
      return access.roles.flatMap(({ channels }) => channels);
    case "step": {
      const names = namesOf(own());
      const steps = namesEverOf(release, "step");
      return spellingsOfSteps(steps.filter((step) => names.includes(splitWorkflow(step).workflow)));
    }
  }
}
