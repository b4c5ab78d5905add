import { parseExactJson } from "../../../src/values/exact-json";
import { MIGRATE, PLAN_MIGRATION, type Move } from "../api/generated";
import { Refusal, request } from "../api/request";
import type { Json } from "../api/shapes";
import type { Schema } from "../forms/schema";
import { words } from "./words";

/** As they are typed. */
export type Aids = {
  readonly renames: readonly { from: string | null; to: string | null }[];
  readonly results: readonly { step: string | null; result: string | null }[];
};

export function aidsSchema(): Schema {
  const text = (title: string): Schema => ({ type: "string", title });
  const list = (title: string, properties: Record<string, Schema>): Schema => ({
    type: "array",
    title,
    items: { properties },
  });
  return {
    properties: {
      renames: list(words.renames, { from: text(words.oldName), to: text(words.newName) }),
      results: list(words.results, { step: text(words.step), result: text(words.result) }),
    },
  };
}

export async function plan(process: string, toRelease: number, aids: Aids, after: string | null) {
  const input = { process, toRelease, ...inputOf(aids) };
  return (await request(PLAN_MIGRATION, { input, after })).planMigration;
}

const MOVES_AT_ONCE = 500;

/** Each moves only if it is still as it was previewed. */
export async function migrate(
  moves: readonly Move[],
  toRelease: number,
  aids: Aids,
  reason: string,
): Promise<Move[]> {
  const instances = moves.map(({ id, version }) => ({ id, expectedVersion: version }));
  const answers: Move[] = [];
  for (let first = 0; first < instances.length; first += MOVES_AT_ONCE) {
    const batch = instances.slice(first, first + MOVES_AT_ONCE);
    const input = { instances: batch, toRelease, reason, ...inputOf(aids) };
    answers.push(...(await request(MIGRATE, { input })).migrate);
  }
  // After a lost answer, the change that stops a second move is the first move itself.
  return answers.map((move) =>
    move.processInstance?.releaseNumber === toRelease
      ? { ...move, state: "MIGRATED", blockers: [] }
      : move,
  );
}

function inputOf({ renames, results }: Aids) {
  return {
    renames: renames.map(({ from, to }) => ({ from: from ?? "", to: to ?? "" })),
    results: results.map(({ step, result }, index) => {
      try {
        return { step: step ?? "", result: parseExactJson(result || "null") as Json };
      } catch {
        throw new Refusal("BAD_USER_INPUT", words.notJson, ["results", index, "result"]);
      }
    }),
  };
}
