import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Webhook } from "../../runtime/engine.js";
import { normalText } from "../../values/text.js";
import type { Services } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";

type Request = FastifyRequest<{
  Params: { tenant: string; channel: string };
  Querystring: Webhook["query"];
  Body: Buffer | undefined;
}>;

/** `/channels/TENANT/CHANNEL`. A provider's signature stands in for a caller's key. */
export async function serveWebhooks(app: FastifyInstance, { engine, limits }: Services) {
  // In a scope of its own, where a body of any type stays the bytes that were signed.
  await app.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) =>
      done(null, body),
    );
    scope.setErrorHandler<{ code?: string }>((error, _request, reply) => {
      if (error.code !== "FST_ERR_CTP_BODY_TOO_LARGE") throw error;
      // Closing the connection on a client that is still sending would lose it the answer.
      reply.removeHeader("connection");
      throw limitExceeded(limits, "webhookBytes", "bytes in a webhook");
    });
    scope.route({
      method: ["GET", "POST"],
      url: "/channels/:tenant/:channel",
      exposeHeadRoute: false,
      bodyLimit: limits.webhookBytes,
      handler: ({ params, method, headers, query, body = Buffer.alloc(0) }: Request) =>
        engine.receive(params.tenant, normalText(params.channel), { method, headers, query, body }),
    });
  });
}
