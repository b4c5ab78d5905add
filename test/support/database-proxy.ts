import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { listenOnLoopback } from "./loopback.js";

/** A TCP address for the Unix socket of the cluster at `databaseUrl`, each way `delayMs` long. */
export async function startDatabaseProxy(databaseUrl: string, delayMs = 0) {
  let target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  const silenced = new WeakSet<Socket>();

  function pass(from: Socket, to: Socket): void {
    const later = (action: () => void) => {
      if (silenced.has(from)) return;
      if (delayMs === 0) action();
      else setTimeout(action, delayMs);
    };
    sockets.add(from);
    from.on("error", () => {});
    from.on("data", (chunk) => later(() => to.write(chunk)));
    from.on("close", () => {
      sockets.delete(from);
      later(() => to.end());
    });
  }

  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect(join(target.searchParams.get("host"), `.s.PGSQL.${target.port}`));
    pass(client, server);
    pass(server, client);
  });
  const port = await listenOnLoopback(proxy);
  return {
    url: `postgresql://${target.username}@127.0.0.1:${port}${target.pathname}`,
    /** New connections go to another cluster. The old ones stay open, and pass nothing more. */
    moveInSilence(otherUrl: string) {
      target = new URL(otherUrl);
      for (const socket of sockets) silenced.add(socket);
    },
    close() {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
