import type { Skill } from "./definition.js";

/** What a skill's attempts are counted under. A shared name cannot be taken for a skill's. */
export function rateNameOf({ name, rate }: Skill): string {
  return rate?.shared === undefined ? name : `shared ${rate.shared}`;
}
