import { Refusal, request, type Operation } from "../api/request";
import type { CaseAddress, Connection } from "../api/shapes";
import type { Schema } from "../forms/schema";
import { words } from "./words";

interface Note {
  readonly step: string | null;
  readonly message: string;
}

export interface Move {
  readonly id: string;
  readonly version: number;
  readonly state: string;
  readonly blockers: readonly Note[];
  readonly effects: readonly Note[];
  readonly processInstance: { readonly releaseNumber: number; readonly case: CaseAddress } | null;
}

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

const MOVE = `id: processInstanceId version state blockers { step message } effects { step message }
  processInstance { releaseNumber case { type key } }`;

const PLAN: Operation<{ planMigration: Connection<Move> }> = `
  query ($input: PlanMigrationInput!, $after: String) {
    planMigration(input: $input, first: 200, after: $after) {
      nodes { ${MOVE} } pageInfo { hasNextPage endCursor }
    }
  }`;

const MIGRATE: Operation<{ migrate: Move[] }> =
  `mutation ($input: MigrateInput!) { migrate(input: $input) { ${MOVE} } }`;

export async function plan(process: string, toRelease: number, aids: Aids, after: string | null) {
  const input = { process, toRelease, ...inputOf(aids) };
  return (await request(PLAN, { input, after })).planMigration;
}

/** Each moves only if it is still as it was previewed. */
export async function migrate(
  moves: readonly Move[],
  toRelease: number,
  aids: Aids,
  reason: string,
) {
  const instances = moves.map(({ id, version }) => ({ id, expectedVersion: version }));
  const input = { instances, toRelease, reason, ...inputOf(aids) };
  return (await request(MIGRATE, { input })).migrate;
}

function inputOf({ renames, results }: Aids) {
  return {
    renames: renames.map(({ from, to }) => ({ from: from ?? "", to: to ?? "" })),
    results: results.map(({ step, result }, index) => {
      try {
        return { step: step ?? "", result: JSON.parse(result ?? "null") as unknown };
      } catch {
        throw new Refusal("BAD_USER_INPUT", words.notJson, ["results", index, "result"]);
      }
    }),
  };
}
