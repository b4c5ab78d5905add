import { hashOf } from "../../ir/hash.js";
import type { Migrate } from "../../kernel/commands.js";
import { renameableNames } from "../../kernel/migrate/names.js";
import type { Queryable } from "../../store/database.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import { readHistory } from "../deploy/history.js";

/** A rename whose old name no release has had would apply to no instance, and nothing would say so. */
export async function requireOldNames(
  client: Queryable,
  tenant: string,
  renames: Migrate["renames"],
): Promise<void> {
  if (renames.length === 0) return;
  const known = new Set<string>();
  // An old name may be written under its workflow's new name.
  const isKnown = (name: string) =>
    known.has(name) ||
    renames.some(
      ({ from, to }) => name.startsWith(`${to}.`) && known.has(from + name.slice(to.length)),
    );
  const history = await readHistory(client, tenant);
  const releases = history.distinct(({ versions }) =>
    hashOf(
      Object.entries(versions).filter(([key]) => /^(workflow|flow|router|process) /.test(key)),
    ),
  );
  for (const { number } of releases) {
    for (const name of renameableNames(await history.program(number))) known.add(name);
    if (renames.every(({ from }) => isKnown(from))) return;
  }
  const index = renames.findIndex(({ from }) => !isKnown(from));
  const { from } = renames[index]!;
  const message = `renames[${index}].from: no release has had ${quote(from)}${didYouMean(from, known)}`;
  throw new Refusal("BAD_USER_INPUT", message, ["renames", index, "from"]);
}
