import { IncomingMessage } from "node:http";

/**
 * Node gives every request with an `Upgrade` header to the listener for WebSockets, and leaves its
 * body unread. Java's client and `curl --http2` offer `h2c` in ordinary requests, and a server may
 * ignore such an offer. Node 20 has no `shouldUpgradeCallback`, but it asks this property.
 */
export class IncomingRequest extends IncomingMessage {
  /** Node's constructor sets it, before this class could initialize a field. */
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === "CONNECT" || this.opensWebSocket());
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }

  private opensWebSocket(): boolean {
    return this.method === "GET" && this.headers.upgrade?.toLowerCase() === "websocket";
  }
}
