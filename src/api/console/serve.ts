import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import serveFiles from "@fastify/static";
import type { FastifyInstance } from "fastify";
import type { JwtSettings } from "../access/tokens.js";
import { providerOrigins } from "./provider-origins.js";

const BUILT = join(
  createRequire(import.meta.url).resolve("waybill/package.json"),
  "../dist/console",
);

/** The nonce is for the one style sheet that the source editor makes. No script has one. */
function policy(nonce: string, origins: readonly string[]): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' blob:",
    "font-src 'self'",
    ["connect-src 'self'", ...origins].join(" "),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
}

/** Tells the console where people sign in. The encoding leaves nothing that HTML would read. */
function providerTag(jwt?: JwtSettings): string {
  if (!jwt?.clientId) return "";
  const { issuer, clientId, audience, scope = "openid profile offline_access" } = jwt;
  const content = new URLSearchParams({ issuer, clientId, audience, scope }).toString();
  return `<meta name="provider" content="${content.replaceAll("&", "&amp;")}" />`;
}

/** The page holds no data and needs no key. Its views are told apart after the `#`. */
export async function serveConsole(app: FastifyInstance, jwt?: JwtSettings): Promise<void> {
  const originsNow = jwt?.clientId ? providerOrigins(jwt.issuer) : undefined;
  app.get("/", async (_request, reply) => {
    const page = await readFile(join(BUILT, "index.html"), "utf8");
    const nonce = randomBytes(16).toString("base64");
    return reply
      .type("text/html; charset=utf-8")
      .headers({
        "content-security-policy": policy(nonce, (await originsNow?.()) ?? []),
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
        "cache-control": "no-store",
      })
      .send(page.replace("STYLE_NONCE", nonce).replace("</head>", `${providerTag(jwt)}</head>`));
  });
  // Each asset is named for its content.
  await app.register(serveFiles, {
    root: join(BUILT, "assets"),
    prefix: "/assets/",
    index: false,
    preCompressed: true,
    immutable: true,
    maxAge: "1y",
  });
}
