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

const WELCOME = `# Put your key under Headers, below.
{
  me {
    tenant
    subject
    grants
    roles
  }
}
`;

/** The page does not give its headers to a WebSocket by itself, and takes options only as JSON. */
const LAST_OPTION = `"shouldPersistHeaders":false`;
const HEADERS_TO_SOCKET = `${LAST_OPTION},
  onEditHeaders: (text) => (self.editedHeaders = text),
  connectionParams: () => JSON.parse(self.editedHeaders || "{}")`;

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
    }).replace(LAST_OPTION, HEADERS_TO_SOCKET);
    return reply
      .type("text/html; charset=utf-8")
      .header("content-security-policy", POLICY)
      .send(page);
  });
}
