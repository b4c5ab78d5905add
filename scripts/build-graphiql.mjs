// Writes GraphiQL as one compressed page. Its renderer needs a second GraphQL server installed
// beside it, so it runs here and not where Waybill is installed.
import { copyFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { renderGraphiQL } from "@graphql-yoga/render-graphiql";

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

/**
 * The renderer takes options only as JSON, so those that are code are added to its output. The page
 * finds its endpoint from its own address, and does not give its headers to a WebSocket by itself.
 */
const LAST_OPTION = `"shouldPersistHeaders":false`;
const CODE_OPTIONS = `${LAST_OPTION},
  endpoint: location.pathname.replace("/graphiql", "/graphql"),
  onEditHeaders: (text) => (self.editedHeaders = text),
  connectionParams: () => JSON.parse(self.editedHeaders || "{}")`;

const page = renderGraphiQL({
  title: "Waybill GraphiQL",
  subscriptionsProtocol: "WS",
  defaultQuery: WELCOME,
  defaultHeaders: JSON.stringify({ authorization: "Bearer " }, null, 2),
  shouldPersistHeaders: false,
}).replace(LAST_OPTION, CODE_OPTIONS);

writeFileSync("dist/graphiql.html.gz", gzipSync(page));
copyFileSync("node_modules/@graphql-yoga/render-graphiql/LICENSE", "dist/graphiql.LICENSE");
