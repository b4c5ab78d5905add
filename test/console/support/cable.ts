import { connect, createServer, type Socket } from "node:net";
import { listenOnLoopback } from "../../support/loopback.js";

/** Passes connections on to a server, until it is unplugged. */
export async function startCable(url: string) {
  const { hostname, port } = new URL(url);
  const sockets = new Set<Socket>();
  let isPlugged = true;
  const server = createServer((near) => {
    if (!isPlugged) return void near.destroy();
    const far = connect(Number(port), hostname);
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    }
    near.pipe(far).pipe(near);
  });
  const ownPort = await listenOnLoopback(server);
  function unplug() {
    isPlugged = false;
    for (const socket of sockets) socket.destroy();
  }
  return {
    url: `http://127.0.0.1:${ownPort}`,
    unplug,
    plug: () => (isPlugged = true),
    close() {
      unplug();
      server.close();
    },
  };
}
