import { EventEmitter } from "node:events";
import { setImmediate as nextPass } from "node:timers/promises";
import { expect } from "chai";
import { Pacer } from "../../src/api/transport/pacer.js";

describe("the pacing of requests", () => {
  let server, pacer, begun;
  beforeEach(() => {
    server = new EventEmitter();
    pacer = new Pacer(server);
    begun = [];
  });

  function send(tenant, count, bytes = 0) {
    const requests = Array.from({ length: count }, async (_, number) => {
      await pacer.admit(tenant, bytes);
      begun.push(`${tenant} ${number}`);
    });
    return Promise.all(requests);
  }

  it("begins a tenant's request ahead of another's flood, and all of those in order", async () => {
    const flood = send("loud", 1000);
    await send("quiet", 1);
    expect(begun.length).to.be.below(100);
    await flood;
    expect(begun.filter((name) => name !== "quiet 0")).to.deep.equal(
      Array.from({ length: 1000 }, (_, number) => `loud ${number}`),
    );
  });

  it("begins large requests one in a pass", async () => {
    const all = send("loud", 5, 100_000);
    await nextPass();
    expect(begun).to.have.length(2);
    await all;
  });

  it("gives way to new connections, but not for ever", async () => {
    void send("loud", 2, 100_000);
    let passes = 0;
    for (; begun.length < 2; passes++) {
      server.emit("connection");
      await nextPass();
    }
    expect(passes).to.be.within(10, 100);
  });
});
