import Fastify, { type FastifyInstance } from "fastify";
import { type OperationsOptions, serveOperations } from "./routes.js";

/** All that a process serves if it is only a worker. */
export async function createWorkerServer(options: OperationsOptions): Promise<FastifyInstance> {
  const app = Fastify({ forceCloseConnections: true });
  await serveOperations(app, options);
  return app;
}
