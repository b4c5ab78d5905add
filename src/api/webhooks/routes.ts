import type { FastifyInstance } from "fastify";
import type { Webhook } from "../../runtime/engine.js";
import { normalText } from "../../values/text.js";
import type { Services } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";

const ADDRESS = "/channels/:tenant/:channel";

interface Route {
  Params: { tenant: string; channel: string };
  Querystring: Webhook["query"];
  Body: Buffer | undefined;
}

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
    // A carrier may try the address, unsigned, before it subscribes. The answer gives nothing away.
    scope.head(ADDRESS, (_request, reply) => reply.code(204).send());
    scope.route<Route>({
      method: ["GET", "POST"],
      url: ADDRESS,
      exposeHeadRoute: false,
      bodyLimit: limits.webhookBytes,
      handler: async ({ params, method, headers, query, body = Buffer.alloc(0) }, reply) => {
        const webhook = { method, headers, query, body };
        const answer = await engine.receive(params.tenant, normalText(params.channel), webhook);
        // DCSA's sender takes any other status for a failure, and sends the same events again.
        if (answer === "" && "subscription-id" in headers) reply.code(204);
        return answer;
      },
    });
  });
}
