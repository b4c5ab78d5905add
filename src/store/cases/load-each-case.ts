import type { Limits } from "../../values/limits.js";
import type { Database } from "../database.js";
import { NewerFormat } from "../formats.js";
import { inTransaction, LIFT_TIMEOUTS } from "../transaction.js";
import { loadCases, type LoadRequest } from "./load-cases.js";
import { planLargeLoad } from "./load-large-case.js";
import type { Snapshot } from "./snapshot.js";

/** For those who only read cases: each with its index, in any order, and only a few at a time. */
export async function* loadEachCase(
  database: Database,
  limits: Limits,
  cases: readonly Pick<LoadRequest, "tenant" | "address">[],
): AsyncGenerator<[index: number, snapshot: Snapshot]> {
  let waiting = cases.map(({ tenant, address }, index) => {
    return { tenant, address, known: undefined, messageIds: [], index };
  });
  while (waiting.length > 0) {
    const batch = waiting;
    waiting = [];
    for (const [place, found] of (await loadCases(database, batch)).entries()) {
      const request = batch[place]!;
      if (found instanceof NewerFormat) throw found;
      if (found.snapshot) yield [request.index, found.snapshot];
      else if (found.isLarge) yield [request.index, await loadLarge(database, limits, request)];
      else waiting.push(request);
    }
  }
}

function loadLarge(database: Database, limits: Limits, request: LoadRequest): Promise<Snapshot> {
  return inTransaction(database.writePool, async (client) => {
    await client.query(`set transaction isolation level repeatable read; ${LIFT_TIMEOUTS}`);
    const [found] = await loadCases(database, [request], client);
    if (found instanceof NewerFormat) throw found;
    if (found!.snapshot) return found!.snapshot;
    const load = await planLargeLoad(client, limits, found!.head, request);
    return (await load.read()).snapshot;
  });
}
