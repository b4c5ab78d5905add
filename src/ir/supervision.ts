import type { Role } from "./definition.js";

/** The roles that these supervise, directly or through others. */
export function supervisedBy(
  roles: readonly Role[],
  findRole: (name: string) => Role | undefined,
): Role[] {
  const names = new Set(roles.flatMap(({ supervises = [] }) => supervises));
  // A set's iterator also visits what is added meanwhile.
  for (const name of names) findRole(name)?.supervises?.forEach((next) => names.add(next));
  return [...names].flatMap((name) => findRole(name) ?? []);
}
