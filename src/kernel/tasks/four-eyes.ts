import type { DoNode } from "../../ir/node.js";
import { Refusal } from "../../values/refusal.js";
import { scopeAt, type PathCursor } from "../paths/cursor.js";

/** The step after `by other than` that the person did, if there is one. */
export function barringStep(cursor: PathCursor<DoNode>, person: string | null): string | undefined {
  const { action } = cursor.position.at;
  if (action.kind !== "review" || person === null) return undefined;
  const scope = scopeAt(cursor);
  return action.otherThan.find((name) => scope.name(`${name}.actor`) === person);
}

export function checkFourEyes(cursor: PathCursor<DoNode>, person = cursor.t.actor): void {
  const step = barringStep(cursor, person);
  if (!step) return;
  throw new Refusal("FORBIDDEN", `Someone other than who did \`${step}\` must decide this`);
}
