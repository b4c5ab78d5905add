import type { ServerResponse } from "node:http";
import { ApolloServer, type ApolloServerPlugin } from "@apollo/server";
import * as disabled from "@apollo/server/plugin/disabled";
import { InMemoryLRUCache } from "@apollo/utils.keyvaluecache";
import { fastifyApolloHandler } from "@as-integrations/fastify";
import type { FastifyInstance, FastifyReply, FastifyRequest, RouteHandlerMethod } from "fastify";
import { GraphQLError, OperationTypeNode, type DocumentNode, type GraphQLSchema } from "graphql";
import { Refusal } from "../../values/refusal.js";
import type { Access } from "../access/access.js";
import type { Credential } from "../access/credentials.js";
import { AnswerBudget, answerTooLarge, isTooLargeToSend } from "../answers/answer-budget.js";
import { ALL_VALUES, askedValues } from "../answers/asked-values.js";
import type { Context } from "../context.js";
import { largestBody, limitBody } from "./body-limits.js";
import { originOf, whileOpen, type Gateway } from "./endpoint.js";
import { showError } from "./errors.js";
import { bodyBytes, LargeRequests } from "./large-requests.js";
import { checkOperation, checkQueryText } from "./query-limits.js";
import { widenVariables } from "./widen-variables.js";

type Handler = RouteHandlerMethod;

interface Caller {
  readonly credential: Credential;
  readonly access: Access;
}

/** A large answer keeps its turn while it is sent, but no longer than this. */
const SENDING_MS = 1000;

/** Left to itself, Apollo would keep up to 30 MB of parsed queries for each schema. */
const documentStore = new InMemoryLRUCache<DocumentNode>();

/** Serves each endpoint by GraphQL over HTTP. */
export function serveHttp(app: FastifyInstance, gateway: Gateway): void {
  // An Apollo server has one schema, and holds nothing that needs stopping.
  const handlers = new WeakMap<GraphQLSchema, Promise<Handler>>();
  const largeRequests = new LargeRequests(gateway.services.limits);
  app.decorateRequest("caller");
  app.decorateRequest("budget");

  for (const endpoint of gateway.endpoints) {
    app.route({
      method: ["GET", "POST"],
      url: endpoint.path,
      bodyLimit: largestBody(gateway.services.limits),
      // Before the body is read, so that a stranger cannot have it parsed.
      onRequest: async (request, reply) => {
        const caller = await admitCaller(gateway, request, reply);
        request.setDecorator("caller", caller);
        const bytes = bodyBytes(request.headers);
        await largeRequests.awaitTurn(caller.access.principal, bytes, reply.raw);
        await gateway.pacer.admit(caller.access.tenant, bytes);
      },
      preParsing: (request, _reply, body, done) => {
        const { access } = request.getDecorator<Caller>("caller");
        done(null, limitBody(request, body, access, gateway.services.limits));
      },
      handler: async (request, reply) => {
        const { query } = ((request.method === "GET" ? request.query : request.body) ?? {}) as {
          query?: unknown;
        };
        if (typeof query === "string") checkQueryText(query, gateway.services.limits);
        const schema = await endpoint.schemaFor(request.getDecorator<Caller>("caller").access);
        const handler = handlers.get(schema) ?? startApollo(schema, gateway);
        handlers.set(schema, handler);
        reply.header("cache-control", "no-store");
        const { principal } = request.getDecorator<Caller>("caller").access;
        const budget = new AnswerBudget(gateway.answerMemory, principal, gateway.services.limits);
        request.setDecorator("budget", budget);
        try {
          reply.send(await (await handler).call(app, request, reply));
        } finally {
          if (budget.isLarge) endWhenSent(budget, reply.raw);
          else budget.end();
        }
        gateway.unsentAnswers.note(request.raw.socket, principal);
        return reply;
      },
    });
  }
}

function endWhenSent(budget: AnswerBudget, response: ServerResponse): void {
  if (response.closed) return budget.end();
  response.once("close", () => budget.end());
  setTimeout(() => budget.end(), SENDING_MS).unref();
}

/** Who is calling, for any route that takes a bearer. The request counts towards their rate. */
export async function admitRequest(
  gateway: Gateway,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Access> {
  return (await admitCaller(gateway, request, reply)).access;
}

async function admitCaller(
  { identify, quotas }: Gateway,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Caller> {
  const credential = await identify(request.headers.authorization);
  const access = await credential();
  try {
    quotas.countRequest(access.principal);
  } catch (error) {
    reply.code(429);
    throw error;
  }
  return { credential, access };
}

async function startApollo(schema: GraphQLSchema, gateway: Gateway): Promise<Handler> {
  const { services } = gateway;
  const apollo = new ApolloServer<Context>({
    schema,
    documentStore,
    logger: services.log,
    introspection: true,
    persistedQueries: false,
    stopOnTerminationSignals: false,
    // No cookie authenticates, so there is no request to forge.
    csrfPrevention: false,
    formatError: (_formatted, error) => showError(error, services.log),
    plugins: [
      disabled.ApolloServerPluginCacheControlDisabled(),
      disabled.ApolloServerPluginInlineTraceDisabled(),
      disabled.ApolloServerPluginLandingPageDisabled(),
      disabled.ApolloServerPluginSchemaReportingDisabled(),
      disabled.ApolloServerPluginUsageReportingDisabled(),
      requestRules,
    ],
  });
  await apollo.start();
  return fastifyApolloHandler(apollo, {
    context: async (request, reply) => {
      const { credential, access } = request.getDecorator<Caller>("caller");
      return {
        access,
        origin: originOf(request.headers),
        items: 0,
        budget: request.getDecorator<AnswerBudget>("budget"),
        asked: ALL_VALUES,
        async refresh(this: Context) {
          this.access = await credential();
        },
        whileConnected: whileOpen(reply.raw, gateway),
        ...services,
      };
    },
  });
}

const requestRules: ApolloServerPlugin<Context> = {
  requestDidStart: async () => ({
    async validationDidStart(request) {
      // Apollo validates, keeps and runs whichever document is here afterwards.
      Object.assign(request, { document: widenVariables(request.schema, request.document) });
    },

    async didResolveOperation({ schema, document, operation, request, contextValue }) {
      if (!operation) return;
      try {
        if (operation.operation === OperationTypeNode.SUBSCRIPTION) {
          throw new Refusal("BAD_USER_INPUT", "subscribe over a WebSocket, with graphql-ws");
        }
        const { variables } = request;
        checkOperation({ schema, document, operation, variables }, contextValue.limits);
        contextValue.asked = askedValues(schema, document);
      } catch (error) {
        const originalError = error as Error;
        const extensions = { http: { status: 400 } };
        const nodes = error instanceof GraphQLError ? error.nodes : undefined;
        throw new GraphQLError(originalError.message, { originalError, nodes, extensions });
      }
    },

    async willSendResponse({ source, request, response, contextValue: { limits, log } }) {
      const { body } = response;
      if (body.kind === "single" && isTooLargeToSend(body.singleResult.data, limits)) {
        body.singleResult = { data: null, errors: [showError(answerTooLarge(limits), log)] };
      }
      // Under plain `application/json`, GraphQL over HTTP answers any well-formed request with 200.
      const accept = request.http?.headers.get("accept") ?? "";
      const isPlain = !accept.includes("application/graphql-response+json");
      if (source !== undefined && response.http.status === 400 && isPlain)
        response.http.status = 200;
    },
  }),
};
