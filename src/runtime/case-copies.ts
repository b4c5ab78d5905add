import { setImmediate as nextTurn } from "node:timers/promises";
import type { Context, LinkedRelease, Releases } from "../kernel/outcome.js";
import type { CaseAddress } from "../kernel/rows.js";
import type { CaseState } from "../kernel/state/case-state.js";
import { NO_TABLES } from "../rules/tables/table-version.js";
import { loadEachCase } from "../store/cases/load-each-case.js";
import type { Database } from "../store/database.js";
import type { Engine } from "./engine.js";

export interface CopyServices {
  readonly engine: Engine;
  readonly database: Database;
}

/** A case with all that the kernel needs. Nothing that is done to it is stored. */
export interface CaseCopy {
  readonly index: number;
  readonly state: CaseState;
  readonly releases: Releases;
  readonly context: Context;
}

/** Few enough that other work gets its turn every few milliseconds. */
const CASES_AT_ONCE = 100;

/** In any order. The first of the `given` releases counts as the one in force. */
export async function* readCopies(
  { engine, database }: CopyServices,
  tenant: string,
  given: readonly [LinkedRelease, ...LinkedRelease[]],
  cases: readonly { readonly address: CaseAddress }[],
): AsyncGenerator<CaseCopy> {
  const [current] = given;
  const linked = new Map(given.toReversed().map((release) => [release.number, release]));
  const releases: Releases = { current, get: (number) => linked.get(number)! };
  let tables = { count: 0, source: NO_TABLES };
  for (let first = 0; first < cases.length; first += CASES_AT_ONCE) {
    const wanted = cases
      .slice(first, first + CASES_AT_ONCE)
      .map(({ address }) => ({ tenant, address }));
    for await (const [index, { state }] of loadEachCase(database, current.linked.limits, wanted)) {
      for (const number of state.releases()) {
        if (!linked.has(number)) linked.set(number, (await engine.releases.get(tenant, number))!);
      }
      const declared = [...linked.values()].flatMap((it) => it.linked.all("table"));
      if (declared.length > tables.count) {
        const names = declared.map(({ name }) => name);
        tables = { count: declared.length, source: await engine.tables.newest(tenant, names) };
      }
      const context = { now: engine.now(), seed: "copy", tables: tables.source };
      yield { index: first + index, state, releases, context };
    }
    await nextTurn();
  }
}
