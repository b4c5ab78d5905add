import { expect } from "chai";
import { killSenders } from "./killed-senders.js";

describe("a worker that is killed while sending @long", () => {
  it("leaves each command SENT or UNKNOWN, and no receiver sees one twice or out of order", async () => {
    const { findings } = await killSenders({ commands: 400, destinations: 20, kills: 1 });
    expect(findings).to.deep.equal([]);
  }).timeout(180_000);
});
