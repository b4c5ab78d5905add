import type { FastifyInstance } from "fastify";

// The page carries its scripts, styles and fonts, and the browser is told to fetch no others.
const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' blob:",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "font-src data:",
  "connect-src 'self'",
  "frame-ancestors 'none'",
].join("; ");

const WELCOME = `# Put your API key or token under Headers, below, and run this.
{
  me {
    tenant
    subject
    grants
    roles
  }
}
`;

/** Serves GraphiQL for an endpoint: `/graphiql` for `/graphql`. The page holds no data. */
export function registerGraphiql(app: FastifyInstance, endpoint: string): void {
  app.get(endpoint.replace("/graphql", "/graphiql"), async (_request, reply) => {
    // 9 MB of text, which most processes never need.
    const { renderGraphiQL } = await import("@graphql-yoga/render-graphiql");
    const page = renderGraphiQL({
      endpoint,
      title: "Waybill GraphiQL",
      subscriptionsProtocol: "WS",
      defaultQuery: WELCOME,
      defaultHeaders: JSON.stringify({ authorization: "Bearer " }, null, 2),
      shouldPersistHeaders: false,
    });
    return reply
      .type("text/html; charset=utf-8")
      .header("content-security-policy", POLICY)
      .send(page);
  });
}
