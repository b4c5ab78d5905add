import { setMaxListeners } from "node:events";
import cors from "@fastify/cors";
import Fastify, { type FastifyInstance } from "fastify";
import { apiStore, type ApiStoreServices } from "../runtime/api-store.js";
import { Refusal } from "../values/refusal.js";
import { identifier } from "./access/credentials.js";
import type { JwtSettings } from "./access/tokens.js";
import { AnswerMemory } from "./answers/answer-memory.js";
import { UnsentAnswers } from "./answers/unsent-answers.js";
import { serveConsole } from "./console/serve.js";
import type { Services } from "./context.js";
import { serveEvidence } from "./evidence/routes.js";
import { serveOperations } from "./operations/routes.js";
import { coreSchema } from "./schema.js";
import type { Gateway } from "./transport/endpoint.js";
import { readNumbersExactly } from "./transport/exact-numbers.js";
import { registerGraphiql } from "./transport/graphiql.js";
import { answerErrors } from "./transport/http-errors.js";
import { serveHttp } from "./transport/http.js";
import { IncomingRequest } from "./transport/incoming-request.js";
import { Pacer } from "./transport/pacer.js";
import { Quotas } from "./transport/quotas.js";
import { serveSockets } from "./transport/sockets.js";
import { typedEndpoint } from "./typed/endpoint.js";
import { serveWebhooks } from "./webhooks/routes.js";

export interface ServerOptions extends Omit<Services, "store">, ApiStoreServices {
  /** The origins from which browsers may call. */
  readonly corsOrigins: readonly string[];
  readonly jwt?: JwtSettings | undefined;
  readonly metricsToken?: string | undefined;
}

/** A client has this long to send a whole request. The answer may take longer. */
const REQUEST_TIMEOUT_MS = 5 * 60_000;

/** The whole HTTP side, ready to `listen`. Its `close` lets requests finish and ends every stream. */
export async function createServer(options: ServerOptions): Promise<FastifyInstance> {
  const { engine, feed, log, limits, corsOrigins, jwt } = options;
  const services: Services = {
    engine,
    feed,
    store: apiStore(options),
    log,
    limits,
    folder: options.folder,
  };
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  const app = Fastify({
    http: { IncomingMessage: IncomingRequest },
    bodyLimit: limits.requestBytes,
    requestTimeout: REQUEST_TIMEOUT_MS,
    return503OnClosing: false,
  });
  const schema = coreSchema();
  const gateway: Gateway = {
    services,
    endpoints: [{ path: "/graphql", schemaFor: () => schema }, typedEndpoint(services)],
    identify: identifier(services, jwt),
    quotas: new Quotas(limits),
    pacer: new Pacer(app.server),
    answerMemory: new AnswerMemory(),
    unsentAnswers: new UnsentAnswers(limits, log),
    closing: closing.signal,
  };

  answerErrors(app, services);
  readNumbersExactly(app, limits);
  await app.register(cors, {
    origin: corsOrigins.includes("*") ? "*" : [...corsOrigins],
    methods: ["GET", "POST"],
    maxAge: 3600,
  });
  drainOnClose(app, closing, serveSockets(app.server, gateway));

  serveHttp(app, gateway);
  await serveEvidence(app, gateway);
  await serveWebhooks(app, services);
  for (const { path } of gateway.endpoints) registerGraphiql(app, path);
  await serveConsole(app, jwt);
  await serveOperations(app, options);
  return app;
}

function drainOnClose(
  app: FastifyInstance,
  closing: AbortController,
  closeSockets: () => void,
): void {
  app.addHook("preClose", async () => {
    closing.abort();
    closeSockets();
  });
  app.addHook("onRequest", (_request, _reply, done) => {
    done(closing.signal.aborted ? new Refusal("UNAVAILABLE", "the server is stopping") : undefined);
  });
  // Kept alive after its last answer, a connection would hold the server open.
  app.addHook("onSend", (_request, reply, _payload, done) => {
    if (closing.signal.aborted) reply.header("connection", "close");
    done();
  });
}
