import type { Server } from "node:http";
import {
  execute,
  getOperationAST,
  GraphQLError,
  locatedError,
  OperationTypeNode,
  parse,
  validate,
  type DocumentNode,
  type ExecutionArgs,
  type GraphQLSchema,
} from "graphql";
import { CloseCode, type SubscribePayload } from "graphql-ws";
import type { Extra } from "graphql-ws/use/ws";
import { LRUCache } from "lru-cache";
import { Refusal } from "../../values/refusal.js";
import { AnswerBudget } from "../answers/answer-budget.js";
import { askedValues } from "../answers/asked-values.js";
import { StreamFlow } from "../answers/stream-flow.js";
import type { Outlet } from "../answers/unsent-answers.js";
import type { Context } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";
import { originOf, whileOpen, type Endpoint, type Gateway } from "./endpoint.js";
import { showError } from "./errors.js";
import { checkOperation, checkQueryText } from "./query-limits.js";
import { type Protocol, socketServer } from "./socket-server.js";
import { SocketSession } from "./socket-session.js";
import { sendable, subscribe } from "./subscribe.js";
import { widenVariables } from "./widen-variables.js";

/** How soon an idle stream learns that its key is revoked. A busy one checks before it sends. */
const RECHECK_MS = 1000;
/** How long a client has to answer the close of a server that is stopping. */
const GOING_AWAY_MS = 1000;
const TRY_AGAIN_LATER = 1013;
const GOING_AWAY = 1001;

type Sessions = Map<Extra["socket"], SocketSession>;

interface SocketContext extends Context {
  readonly session: SocketSession;
  readonly room: StreamFlow;
  /** The schema that goes with `access`. Throws if a deploy has left the operation invalid. */
  readonly currentSchema: () => Promise<GraphQLSchema>;
}

/** Serves each endpoint by graphql-ws. Gives the function that closes every socket. */
export function serveSockets(http: Server, gateway: Gateway): () => void {
  const sessions: Sessions = new Map();
  const servers = new Map(
    gateway.endpoints.map((endpoint) => [
      endpoint.path,
      socketServer(protocolFor(endpoint, gateway, sessions), gateway.services),
    ]),
  );

  http.on("upgrade", (request, socket, head) => {
    const server = servers.get(request.url?.split("?")[0] ?? "");
    if (server) {
      server.handleUpgrade(request, socket, head, (each) =>
        server.emit("connection", each, request),
      );
    } else {
      socket.on("error", () => socket.destroy());
      socket.end("HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n", () => socket.destroy());
    }
  });

  // All in one turn, so that they are looked up in one statement, and never two rounds at once.
  const recheck = setTimeout(() => {
    const checks = [...sessions.values()].map((session) => session.currentAccess());
    void Promise.allSettled(checks).then(() => gateway.closing.aborted || recheck.refresh());
  }, RECHECK_MS).unref();

  return () => {
    clearTimeout(recheck);
    for (const server of servers.values()) {
      server.close();
      for (const socket of server.clients) {
        socket.close(GOING_AWAY, "The server is stopping");
        setTimeout(() => socket.terminate(), GOING_AWAY_MS).unref();
      }
    }
  };
}

function protocolFor(endpoint: Endpoint, gateway: Gateway, sessions: Sessions): Protocol {
  const { log } = gateway.services;
  return {
    async onConnect({ connectionParams: given, extra: { socket, request } }) {
      try {
        const authorization = given?.authorization ?? given?.Authorization;
        const credential = await gateway.identify(authorization ?? request.headers.authorization);
        const access = await credential();
        const session = new SocketSession(socket, credential, access);
        if (socket.readyState === socket.OPEN) sessions.set(socket, session);
        // Each claim that waits listens for its close.
        socket.setMaxListeners(0);
        watchSends(socket, (outlet) => gateway.unsentAnswers.note(outlet, access.principal));
        return true;
      } catch (error) {
        const { code } = showError(error, log).extensions;
        socket.close(code === "UNAUTHENTICATED" ? CloseCode.Forbidden : TRY_AGAIN_LATER, code);
        return false;
      }
    },
    onClose: ({ extra }) => void sessions.delete(extra.socket),

    async onSubscribe({ extra }, _id, payload) {
      try {
        const session = sessions.get(extra.socket);
        if (!session) throw new Refusal("UNAVAILABLE", "the connection has closed");
        return await prepare(endpoint, gateway, session, extra, payload);
      } catch (error) {
        return [locatedError(error, undefined)];
      }
    },
    async execute(args) {
      const context = args.contextValue as SocketContext;
      try {
        return sendable(await execute(args), context);
      } finally {
        context.budget?.end();
      }
    },
    async subscribe(args) {
      const context = args.contextValue as SocketContext;
      const { room: flow, currentSchema } = context;
      try {
        const close = gateway.quotas.openSubscription(context.access.principal);
        const stream = await subscribe(args, { flow, currentSchema, memory: gateway.answerMemory });
        if ("next" in stream) return context.session.adopt(stream, close);
        close();
        return stream;
      } catch (error) {
        return { errors: [locatedError(error, undefined)] };
      }
    },

    onNext: (_context, _id, _payload, _args, { data, errors }) =>
      errors && { data, errors: errors.map((error) => showError(error, log)) },
    onError: (_context, _id, _payload, errors) => errors.map((error) => showError(error, log)),
  };
}

/** Calls `note` after each message that is sent. */
function watchSends(socket: Extra["socket"], note: (outlet: Outlet) => void): void {
  const outlet: Outlet = {
    get writableLength() {
      return socket.bufferedAmount;
    },
    destroy: () => socket.terminate(),
    once: (event, listener) => socket.once(event, listener),
  };
  const send = socket.send.bind(socket);
  // A write fails only as its socket closes. Told of that, graphql-ws would print a stack.
  socket.send = ((text: string, sent: () => void) => {
    send(text, () => sent());
    note(outlet);
  }) as typeof send;
}

/** Takes an operation through the checks that Apollo and its plugin make over HTTP. */
async function prepare(
  endpoint: Endpoint,
  gateway: Gateway,
  session: SocketSession,
  { socket, request }: Extra,
  { query, operationName, variables }: SubscribePayload,
): Promise<ExecutionArgs | readonly GraphQLError[]> {
  const { services, quotas, pacer } = gateway;
  const { limits } = services;
  if (socket.bufferedAmount > limits.unreadBytes) {
    throw limitExceeded(limits, "unreadBytes", "bytes of answers not yet read");
  }
  const access = await session.currentAccess();
  quotas.countRequest(access.principal);
  await pacer.admit(access.tenant);
  checkQueryText(query, limits);
  const schema = await endpoint.schemaFor(access);
  const document = validDocument(schema, query);
  if (!("kind" in document)) return document;
  const operation = getOperationAST(document, operationName);
  if (!operation) throw new GraphQLError("operationName must name one operation of the query");
  checkOperation({ schema, document, operation, variables }, limits);

  const isStream = operation.operation === OperationTypeNode.SUBSCRIPTION;
  let validated = { access, schema };
  const context: SocketContext = {
    session,
    access,
    origin: originOf(request.headers),
    items: 0,
    budget: isStream ? undefined : new AnswerBudget(gateway.answerMemory, access.principal, limits),
    asked: askedValues(schema, document),
    room: new StreamFlow(session.flow),
    async refresh() {
      context.access = await session.knownAccess();
    },
    async currentSchema() {
      if (context.access === validated.access) return validated.schema;
      validated = { access: context.access, schema: await endpoint.schemaFor(context.access) };
      const checked = validDocument(validated.schema, query);
      if (!("kind" in checked)) throw checked[0];
      return validated.schema;
    },
    whileConnected: whileOpen(socket, gateway),
    ...services,
  };
  return { schema, document, operationName, variableValues: variables, contextValue: context };
}

const documents = new WeakMap<GraphQLSchema, LRUCache<string, DocumentNode>>();
const CACHED_QUERY_TEXT = 200_000;

/** Thousands of subscribers send the same text, and share one document for as long as they stay. */
function validDocument(
  schema: GraphQLSchema,
  query: string,
): DocumentNode | readonly GraphQLError[] {
  const cache =
    documents.get(schema) ??
    new LRUCache({ maxSize: CACHED_QUERY_TEXT, sizeCalculation: (_, text) => text.length });
  documents.set(schema, cache);
  const known = cache.get(query);
  if (known) return known;
  const document = widenVariables(schema, parse(query));
  const errors = validate(schema, document);
  if (errors.length > 0) return errors;
  cache.set(query, document);
  return document;
}
