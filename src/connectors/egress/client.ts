import type { LookupFunction } from "node:net";
import { unescape } from "node:querystring";
import { Agent, buildConnector, errors, request as send } from "undici";
import { parseExactJson } from "../../values/exact-json.js";
import type { HttpAnswer, HttpRequest, HttpStream } from "../connector.js";
import { messageOf, NotSent } from "../not-sent.js";
import { guardedLookup } from "./lookup.js";
import type { EgressRule } from "./rule.js";

/** Many firewalls refuse a request that has none. */
const USER_AGENT = { "user-agent": "Waybill" };
const CONNECT_MS = 10_000;
const MOST_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Enough for the column of ids of a full spreadsheet. */
const ANSWER_BYTES = 32 * 1024 * 1024;

/** The only way out. Each connection is checked at the address that it is really made to. */
export class HttpClient {
  private readonly agent: Agent;

  constructor(rule: EgressRule) {
    this.agent = new Agent({
      connect: guardedConnect(rule),
      // A server that closes an idle connection as a command is written to it makes that command
      // UNKNOWN, so this side closes first.
      keepAliveTimeout: 1000,
      keepAliveMaxTimeout: 1000,
    });
  }

  async request(request: HttpRequest, signal: AbortSignal): Promise<HttpAnswer> {
    const { status, headers, body } = await this.stream(request, signal);
    // The status alone may settle a command, whatever becomes of the body.
    const text = await readText(body).catch(() => "");
    return { status, headers, text, json: parseJson(text) };
  }

  async stream(request: HttpRequest, signal: AbortSignal): Promise<HttpStream> {
    const { body, type } = bodyOf(request);
    const { method = body === undefined ? "GET" : "POST" } = request;
    let url = webUrl(request.url);
    const given = Object.entries(request.headers ?? {}).filter(([, value]) => value !== undefined);
    let headers: HttpRequest["headers"] = {
      ...USER_AGENT,
      "content-type": type,
      authorization: basicCredentials(url),
      ...Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value])),
    };
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const options = { method, headers, body, signal, dispatcher: this.agent };
      const answer = await send(url, options).catch(refuseMalformed);
      const { location } = answer.headers;
      if (method !== "GET" || !REDIRECTS.has(answer.statusCode) || typeof location !== "string") {
        // A caller that destroys the body unread must not crash the process.
        answer.body.on("error", () => {});
        return { status: answer.statusCode, headers: answer.headers, body: answer.body };
      }
      await answer.body.dump();
      const next = webUrl(location, url);
      // Credentials are for the origin that they were given for.
      if (next.origin !== url.origin) headers = USER_AGENT;
      url = next;
    }
    throw new NotSent(`it was redirected more than ${MOST_REDIRECTS} times`, "never");
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }
}

/** Whatever goes wrong before there is a connection proves that nothing was sent. */
function guardedConnect(rule: EgressRule): buildConnector.connector {
  return (options, callback) => {
    const { hostname: host, protocol } = options;
    const port = Number(options.port) || (protocol === "https:" ? 443 : 80);
    let lookup: LookupFunction;
    try {
      lookup = guardedLookup(rule, host, port);
    } catch (refusal) {
      return process.nextTick(callback, refusal, null);
    }
    const settings = { timeout: CONNECT_MS, autoSelectFamily: true, lookup };
    buildConnector(settings)(options, (error, socket) => {
      if (!error) return callback(null, socket);
      const why = `${host} could not be reached (${messageOf(error)})`;
      callback(error instanceof NotSent ? error : new NotSent(why, "later"), null);
    });
  };
}

/** The URL is not quoted, since it may hold a secret. */
function webUrl(given: string | URL, base?: URL): URL {
  const url = URL.parse(String(given), base?.href);
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new NotSent("the address is not an http or https URL", "never");
}

/** The library would drop them. */
function basicCredentials({ username, password }: URL): string | undefined {
  if (username === "" && password === "") return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`;
}

function refuseMalformed(error: unknown): never {
  throw error instanceof errors.InvalidArgumentError ? new NotSent(error.message, "never") : error;
}

function bodyOf({ body, json, form }: HttpRequest): { body?: string; type?: string } {
  if (json !== undefined) return { body: JSON.stringify(json), type: "application/json" };
  if (!form) return { body };
  return { body: String(new URLSearchParams(form)), type: "application/x-www-form-urlencoded" };
}

async function readText(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    if ((bytes += chunk.length) > ANSWER_BYTES) return "";
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** A connector reads this itself, so a number is text only where it might not be exact otherwise. */
function parseJson(text: string): unknown {
  try {
    return text === ""
      ? undefined
      : parseExactJson(text, (number) => Math.abs(number) <= Number.MAX_SAFE_INTEGER);
  } catch {
    return undefined;
  }
}
