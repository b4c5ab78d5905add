import type { ProgramLookup } from "./catalogue.js";

/**
 * The members that an enum has gained in the release in force. An older release takes them from
 * handlers and people, and passes them on, though it has no word of its own for them.
 */
export function addedMembers(name: string, own: ProgramLookup, inForce: ProgramLookup): string[] {
  const { members } = own.get("enum", name);
  const namesake = inForce.find("enum", name);
  // The names of types do not matter to stored values, so an enum may have been renamed.
  const successors = namesake
    ? [namesake]
    : inForce.all("enum").filter((it) => members.every((member) => it.members.includes(member)));
  const known = new Set(members);
  return [...new Set(successors.flatMap((it) => it.members))].filter((it) => !known.has(it));
}
