import type { Host } from "../executors/host.js";
import type { Database } from "../store/database.js";
import { EvidenceStore } from "../store/evidence.js";
import { NewerFormat } from "../store/formats.js";
import { globalId } from "../store/global-id.js";
import { readMessages } from "../store/read-messages.js";
import { msToInstant } from "../values/instant.js";
import type { Limits } from "../values/limits.js";
import type { Clock } from "./clock.js";
import { retryWhileUnavailable } from "./retry.js";
import type { CaseQueue } from "./queue/case-queue.js";
import { caseRefOf } from "./case-ref.js";

const OUTAGE_WAIT_MS = 60_000;

interface HostServices {
  readonly database: Database;
  readonly limits: Limits;
  readonly log: Host["log"];
  readonly clock: Clock;
  readonly queue: CaseQueue;
  /** Ends a running attempt in a way that does not count against its task. */
  readonly giveUp: (token: string) => void;
}

export function createHost({ database, limits, log, clock, queue, giveUp }: HostServices): Host {
  return {
    log,
    evidence: new EvidenceStore(database.pool, limits),
    now: () => clock.now(),
    taskId: ({ caseId }, task) => globalId("Task", caseId, task.id),
    callTool: ({ tenant, address }, command) =>
      queue.submit(caseRefOf(tenant, address), command).catch((error) => {
        // No call can be audited here any more, so a newer worker must run the attempt again.
        if (error instanceof NewerFormat) giveUp(command.token);
        throw error;
      }),
    async messages({ tenant, caseId }, count) {
      // An attempt should not be used up by a database that restarts.
      const read = () => readMessages(database.pool, tenant, caseId, count);
      const stored = await retryWhileUnavailable(read, AbortSignal.timeout(OUTAGE_WAIT_MS));
      return stored.map(({ id, message, payload }) => ({
        message: message ?? "post",
        payload,
        at: msToInstant(Math.floor(id / 1000)),
      }));
    },
  };
}
