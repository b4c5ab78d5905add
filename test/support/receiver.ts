import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "./loopback.js";
import type { Unchecked } from "./unchecked.js";

/** What `answer` gives to close the connection, once the whole request has been read. */
export const HANG_UP = Symbol("hang up");

/**
 * An HTTP server on the loopback address that keeps what it is sent. `answer` gives
 * `{ status?, headers?, json?, text? }`, and may be replaced.
 */
export async function startReceiver(answer: (request) => Unchecked = () => ({}), port = 0) {
  async function serve(incoming, response) {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const { pathname, searchParams } = new URL(incoming.url, "http://receiver");
    const request = {
      method: incoming.method,
      path: decodeURIComponent(pathname),
      query: Object.fromEntries(searchParams),
      headers: incoming.headers,
      body,
      json: incoming.headers["content-type"] === "application/json" ? JSON.parse(body) : undefined,
      form: Object.fromEntries(new URLSearchParams(body)),
      at: Date.now(),
    };
    receiver.requests.push(request);
    const given = await receiver.answer(request);
    if (given === HANG_UP) return void incoming.socket.destroy();
    response.writeHead(given?.status ?? 200, given?.headers);
    response.end(given?.text ?? JSON.stringify(given?.json));
  }
  const server = createServer((incoming, response) => void serve(incoming, response));
  port = await listenOnLoopback(server, port);
  const receiver = {
    port,
    url: `http://127.0.0.1:${port}`,
    server,
    answer,
    requests: [],
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return receiver;
}

/** Starts receivers for a suite's tests, and closes them after each. */
export function useReceivers() {
  const open = [];
  afterEach(() => Promise.all(open.splice(0).map((receiver) => receiver.close())));
  return async (answer?, port?) => {
    const receiver = await startReceiver(answer, port);
    open.push(receiver);
    return receiver;
  };
}
