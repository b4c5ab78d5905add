import { createHash, timingSafeEqual } from "node:crypto";
import type { FastifyInstance } from "fastify";
import type { Engine } from "../../runtime/engine.js";
import { waitAtMost } from "../../runtime/wait-at-most.js";
import type { Database } from "../../store/database.js";
import { healthOf, type Health } from "../../store/health.js";

export interface OperationsOptions {
  readonly database: Database;
  readonly engine: Engine;
  /** Without it, there are no metrics. */
  readonly metricsToken?: string | undefined;
}

const READY_TIMEOUT_MS = 2000;

/** The probes and the metrics, which every process serves, a worker included. */
export async function serveOperations(app: FastifyInstance, options: OperationsOptions) {
  const { database, engine, metricsToken } = options;
  const health = healthOf(database);
  app.get("/healthz", async () => ({ status: "ok" }));
  app.get("/readyz", async (_request, reply) => {
    const fault = (await databaseFault(health)) ?? engine.unreadiness;
    return fault
      ? reply.code(503).send({ status: "unavailable", reason: fault })
      : { status: "ok" };
  });
  if (metricsToken === undefined) return;

  const { Metrics } = await import("./metrics.js");
  const metrics = new Metrics(health);
  app.addHook("onClose", async () => metrics.close());
  app.get("/metrics", async ({ headers }, reply) => {
    const given = /^bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
    if (!timingSafeEqual(digest(given), digest(metricsToken))) {
      reply.code(401).header("www-authenticate", "Bearer");
      return "Send WAYBILL_METRICS_TOKEN as a bearer token.\n";
    }
    const { type, text } = await metrics.scrape();
    return reply.type(type).send(text);
  });
}

async function databaseFault(health: Health): Promise<string | undefined> {
  let fault: string | undefined = "the database is not answering";
  const noted = health.isReadOnly().then(
    (isReadOnly) => (fault = isReadOnly ? "the database is read-only" : undefined),
    () => {},
  );
  await waitAtMost(READY_TIMEOUT_MS, noted);
  return fault;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
