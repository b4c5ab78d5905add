import { CloseCode } from "graphql-ws";
import type { WebSocket } from "ws";
import { Refusal } from "../../values/refusal.js";
import type { Access } from "../access/access.js";
import type { Credential } from "../access/credentials.js";
import { SocketFlow } from "../answers/stream-flow.js";

/** How long the errors that end a socket's streams have to go out before it closes. */
const FAREWELL_MS = 250;

/** An authenticated WebSocket, which lasts no longer than its key or token. */
export class SocketSession {
  readonly flow = new SocketFlow();
  private refusal: Refusal | undefined;
  private readonly streams = new Set<() => void>();

  constructor(
    private readonly socket: WebSocket,
    private readonly credential: Credential,
    private access: Access,
  ) {}

  /** The caller's access as it is now. Once the credential is refused, the session ends. */
  async currentAccess(): Promise<Access> {
    try {
      this.access = await this.credential();
      return this.access;
    } catch (error) {
      if (error instanceof Refusal && error.code === "UNAUTHENTICATED") this.end(error);
      throw error;
    }
  }

  /** For a stream, which must outlive an outage: the last known access stands until it is over. */
  async knownAccess(): Promise<Access> {
    await this.currentAccess().catch(() => undefined);
    if (this.refusal) throw this.refusal;
    return this.access;
  }

  /** Ties a stream to the session. `onClose` is called once, however the stream ends. */
  adopt<Item>(source: AsyncIterator<Item>, onClose: () => void): AsyncIterableIterator<Item> {
    const close = (): void => {
      if (!this.streams.delete(close)) return;
      onClose();
      source.return?.().catch(() => undefined);
    };
    this.streams.add(close);
    if (this.refusal) close();
    return {
      next: async () => {
        try {
          const result = await source.next();
          if (this.refusal) throw this.refusal;
          if (result.done) close();
          return result;
        } catch (error) {
          close();
          throw error;
        }
      },
      return: async () => {
        close();
        return { done: true, value: undefined };
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  private end(refusal: Refusal): void {
    if (this.refusal) return;
    this.refusal = refusal;
    for (const close of this.streams) close();
    setTimeout(() => this.socket.close(CloseCode.Forbidden, refusal.code), FAREWELL_MS).unref();
  }
}
