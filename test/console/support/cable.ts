import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Passes connections on to a server, until it is unplugged. */
export async function startCable(url: string) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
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
  await once(server.listen(0, "127.0.0.1"), "listening");
  function unplug() {
    isPlugged = false;
    for (const socket of sockets) socket.destroy();
  }
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    unplug,
    plug: () => (isPlugged = true),
    close() {
      unplug();
      server.close();
    },
  };
}
