import type { Command } from "../../kernel/commands.js";
import type { Database, Queryable } from "../../store/database.js";
import { isRepeatedKey } from "../../store/failures.js";
import { readOwed } from "../../store/indexes/read-owed.js";
import { Refusal } from "../../values/refusal.js";
import type { QueuedCase, Request } from "./queued-case.js";
import type { QueuedCases } from "./queued-cases.js";

/**
 * Puts first in each case's queue the messages that were kept for the values that it has come under.
 * They replace any that an earlier read gave, since another case may have taken those.
 */
export async function queueOwedMessages(
  database: Database,
  cases: QueuedCases,
  read: readonly QueuedCase[],
  client: Queryable | undefined,
): Promise<void> {
  const arriving = read.filter(
    (it) => it.snapshot?.stored.ledger.arriving && !it.unconfirmedCommit,
  );
  if (arriving.length === 0) return;
  const wanted = arriving.map((it) => ({ tenant: it.caseRef.tenant, row: it.snapshot!.stored }));
  for (const [place, commands] of (await readOwed(database, wanted, client)).entries()) {
    const queued = arriving[place]!;
    const owedFor = wanted[place]!.row.ledger.arriving;
    const requestOf = (command: Command): Request => ({
      command,
      options: { isNew: true, owedFor },
      sequence: 0,
      queuedAt: queued.requests[0]?.queuedAt ?? performance.now(),
      resolve() {},
      reject(error) {
        // After a fault, the commands behind it would wait for ever.
        if (error instanceof Refusal || isRepeatedKey(error)) return;
        cases.answer(queued, queued.requests, () => error as Error);
      },
      answered: false,
    });
    const others = queued.requests.filter(({ options }) => !options.owedFor);
    queued.requests = commands.map(requestOf).concat(others);
  }
}
