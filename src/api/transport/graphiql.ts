import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { FastifyInstance } from "fastify";

/** Made by `scripts/build-graphiql.mjs`. */
const PAGE = join(
  createRequire(import.meta.url).resolve("waybill/package.json"),
  "../dist/graphiql.html.gz",
);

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

/** 9 MB, which most processes never need. All requests share one copy. */
let page: Promise<Buffer> | undefined;

/** Serves GraphiQL for an endpoint: `/graphiql` for `/graphql`. The page holds no data. */
export function registerGraphiql(app: FastifyInstance, endpoint: string): void {
  app.get(endpoint.replace("/graphql", "/graphiql"), async (_request, reply) => {
    page ??= readFile(PAGE).then(promisify(gunzip));
    return reply
      .type("text/html; charset=utf-8")
      .header("content-security-policy", POLICY)
      .send(await page);
  });
}
