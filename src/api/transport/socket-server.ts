import type { ServerOptions } from "graphql-ws";
import { useServer, type Extra } from "graphql-ws/use/ws";
import { WebSocket, WebSocketServer } from "ws";
import { quoteLongNumbers } from "../../values/exact-json.js";
import type { Services } from "../context.js";
import { limitExceeded } from "../limit-exceeded.js";

const MESSAGE_TOO_BIG = 1009;

export type Protocol = ServerOptions<Record<string, unknown> | undefined, Extra>;

/** A graphql-ws server, to which the HTTP server hands its upgrades. */
export function socketServer(protocol: Protocol, { limits, log }: Services): WebSocketServer {
  const tooBig = limitExceeded(limits, "requestBytes", "bytes in a request").message;
  class Socket extends WebSocket {
    /** graphql-ws would round a long number as it parses a message. */
    override emit(event: string | symbol, ...args: unknown[]): boolean {
      if (event === "message") args[0] = quoteLongNumbers(String(args[0]));
      return super.emit(event, ...args);
    }

    /** `ws` closes on a message past `maxPayload` by itself, and gives no reason. */
    override close(code?: number, reason?: string | Buffer): void {
      super.close(code, code === MESSAGE_TOO_BIG ? tooBig : reason);
    }
  }
  const server = new WebSocketServer({
    noServer: true,
    maxPayload: limits.requestBytes,
    WebSocket: Socket as typeof WebSocket,
  });
  useServer({ ...protocol, isProd: true }, server);
  // For any client's bad frame, graphql-ws would print a stack amid the JSON of the log.
  server.on("connection", (socket) => {
    socket.removeAllListeners("error");
    socket.on("error", (err) => log.debug({ err }, "A WebSocket was closed for a bad frame"));
  });
  return server;
}
