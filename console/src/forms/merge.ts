import { fieldOf, isFields, isList, isSame, type Json } from "../api/shapes";

/**
 * Joins a person's edits of `base` with what has become of it meanwhile. Where both changed the same
 * thing, `winner` says whose stays. A list's items have no names, so its edits can be joined only
 * with items that were added at its end.
 */
export function merge(base: Json, mine: Json, theirs: Json, winner: "mine" | "theirs"): Json {
  if (isSame(base, mine) || isSame(mine, theirs)) return theirs;
  if (isSame(base, theirs)) return mine;
  if (isFields(base) && isFields(mine) && isFields(theirs)) {
    const fields = Object.keys({ ...theirs, ...mine }).map((name) => [
      name,
      merge(fieldOf(base, name), fieldOf(mine, name), fieldOf(theirs, name), winner),
    ]);
    return Object.fromEntries(fields) as Json;
  }
  if (
    isList(base) &&
    isList(mine) &&
    isList(theirs) &&
    isSame(base, theirs.slice(0, base.length))
  ) {
    return [...mine, ...theirs.slice(base.length)];
  }
  return winner === "mine" ? mine : theirs;
}
