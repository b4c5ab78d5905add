import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "chai";
import { Connection } from "../../src/store/connection.js";
import { ConnectionFailure } from "../../src/store/failures.js";
import { listenOnLoopback } from "../support/loopback.js";

describe("a connection", () => {
  it("fails its `connect` if it leaves a server that has not answered yet", async () => {
    const silent = createServer((socket) => socket.on("error", () => {}).resume());
    const connection = new Connection({ host: "127.0.0.1", port: await listenOnLoopback(silent) });
    const outcome = (connection.connect() as Promise<unknown>).catch((error) => error);
    await once(silent, "connection");
    connection.leave();
    silent.close();
    expect(await outcome).to.be.instanceOf(ConnectionFailure);
  });

  it("may leave although it has never connected", async () => {
    const connection = new Connection({ host: "127.0.0.1" });
    const closed = new Promise((resolve) => connection.connection.stream.once("close", resolve));
    connection.leave();
    // An error that nothing hears would come first, and fail the test.
    await closed;
    expect(connection.connection.stream.destroyed).to.equal(true);
  });
});
