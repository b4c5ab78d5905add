import type { Guard } from "../../runtime/engine.js";
import type { Seen } from "../../store/reads/tables.js";
import { Refusal } from "../../values/refusal.js";
import type { Access } from "./access.js";

/**
 * Requires the task's role on its case. The guard that it gives asks again when the command is
 * decided, since the case may have passed to another party after the task was read.
 */
export function requireMember(access: Access, { role, roles }: Seen<"tasks">): Guard {
  access.requireRole(role, roles);
  return ({ type, facts }) => {
    const held = access.rolesOn(type, facts);
    if (!access.readsAll && !held.includes(role))
      throw new Refusal("NOT_FOUND", "there is no such task");
    access.requireRole(role, held);
  };
}
