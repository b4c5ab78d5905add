import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { listenOnLoopback } from "../support/loopback.js";

/**
 * Where a commit's connection is cut: before the server has the statement, after the server has
 * answered it, or with the statement still on its way, so that it arrives `late`.
 */
export type Cut = "before" | "after" | "late";

/** The name of a prepared group commit, and the simple query that ends a transaction. */
const COMMITS = ["waybill_commit_", "Q\0\0\0\x0bcommit\0"];
const READY_FOR_QUERY = "Z\0\0\0\x05";

/** Stands between Waybill's processes and the Unix socket of the cluster at `databaseUrl`. */
export async function startCuttingProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const path = join(target.searchParams.get("host"), `.s.PGSQL.${target.port}`);
  const clients = new Set<Socket>();
  const wanted: { cut: Cut; delayMs: number; done: () => void }[] = [];

  function relay(client: Socket): void {
    const server = connect(path);
    let cutting: (typeof wanted)[number] | undefined;
    clients.add(client);
    client.on("error", () => {});
    server.on("error", () => {});
    client.on("close", () => {
      clients.delete(client);
      if (cutting?.cut !== "late") server.destroy();
    });
    server.on("close", () => {
      client.end();
      cutting?.done();
    });
    client.on("data", (chunk) => {
      if (server.destroyed) return;
      if (!cutting && wanted.length > 0 && COMMITS.some((it) => chunk.includes(it))) {
        cutting = wanted.shift();
      }
      if (!cutting || cutting.cut === "after") return void server.write(chunk);
      client.resetAndDestroy();
      if (cutting.cut === "late") setTimeout(() => server.end(chunk), cutting.delayMs);
    });
    server.on("data", (chunk) => {
      if (!cutting) client.write(chunk);
      else if (cutting.cut === "after" && chunk.includes(READY_FOR_QUERY)) client.resetAndDestroy();
    });
  }

  const proxy = createServer({ noDelay: true }, relay);
  const port = await listenOnLoopback(proxy);
  const cutAll = () => clients.forEach((client) => client.destroy());
  return {
    url: `postgresql://${target.username}@127.0.0.1:${port}${target.pathname}`,
    /** Cuts the next commit of any process, and settles once it has. */
    cutCommit: (cut: Cut, delayMs = 0) =>
      new Promise<void>((done) => wanted.push({ cut, delayMs, done })),
    cutAll,
    close() {
      proxy.close();
      cutAll();
    },
  };
}
