import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { WebSocket } from "ws";
import { openPortal } from "../../examples/portal/portal.js";
import { requireSources } from "../../src/app/sources.js";
import { useApi } from "../api/support/api.js";
import { ROOT, waybill } from "../support/cli.js";
import { until } from "../support/until.js";

const day = (number) => `2040-01-0${number}T00:00:00Z`;

describe("the portal example", () => {
  const api = useApi({ config: {} });
  const builtIn = globalThis.WebSocket;
  let portal, admin, shipper, sockets, network;

  const book = (bookingNo, customer) =>
    admin.publish("BookingConfirmed", {
      bookingNo,
      customer,
      terms: "CREDIT",
      containerCount: 2,
      cutOff: day(1),
    });

  beforeEach(async () => {
    const files = await requireSources(join(ROOT, "dsl/shipment"));
    const tenant = await api.tenant(files.map(({ text }) => text).join("\n"));
    ({ admin } = tenant);
    shipper = await tenant.caller({ roles: ["SHIPPER"], party: "acme" });
    await book("BK1", "acme");
    await book("BK2", "rival");
    [sockets, network] = [[], undefined];
    globalThis.WebSocket = class extends WebSocket {
      constructor(url, protocol) {
        super(url, protocol);
        sockets.push(this);
      }
    };
    const token = () => Promise.resolve(network).then(() => shipper.bearer);
    portal = openPortal({ url: api.url, token });
  });
  afterEach(async () => {
    await portal.close();
    globalThis.WebSocket = builtIn;
  });

  it("lists the shipper's own bookings", async () => {
    const { bookings } = await portal.load();
    expect(bookings).to.have.length(1);
    expect(bookings[0]).to.deep.include({ bookingNo: "BK1", cutOff: day(1), containerCount: 2 });
  });

  it("moves a cut-off once, however often it is sent", async () => {
    const move = () => portal.moveCutOff("move-1", { bookingNo: "BK1", cutOff: day(2) });
    expect([(await move()).duplicate, (await move()).duplicate]).to.deep.equal([false, true]);
    expect((await portal.load()).bookings[0].cutOff).to.equal(day(2));
  });

  it("resumes after a lost connection with no gap and no repeat", async () => {
    const [moves, watched] = [[], []];
    const streams = [
      portal.timeline((await portal.load()).cursor).subscribe(({ kind, data }) => {
        if (kind === "FACTS_CHANGED") moves.push(data.facts.cutOff);
      }),
      portal.watch("BK1").subscribe(({ cutOff }) => watched.push(cutOff)),
    ];
    const move = (to) => admin.publish("CutOffMoved", { bookingNo: "BK1", cutOff: day(to) });
    await move(2);
    await until(() => moves.length === 1 && watched.includes(day(2)));

    let reconnect;
    network = new Promise((resolve) => (reconnect = resolve));
    sockets[0].terminate();
    await move(3);
    await move(4);
    expect(moves).to.deep.equal([day(2)]);
    reconnect();
    await move(5);
    await until(() => moves.includes(day(5)) && watched.at(-1) === day(5));
    expect(moves).to.deep.equal([2, 3, 4, 5].map(day));
    for (const stream of streams) stream.unsubscribe();
  });

  it("gives up on a stream that the server refuses", async () => {
    const error = await portal
      .timeline("no cursor")
      .forEach(() => {})
      .catch((thrown) => thrown);
    expect(error.errors[0].extensions.code).to.equal("BAD_USER_INPUT");
  });
});

describe("the portal example's types", () => {
  it("are those that the SHIPPER's schema generates today", async () => {
    const { stdout: input } = await waybill(["schema", "dsl/shipment", "--role", "SHIPPER"]);
    const words = ["--import=tsx/esm", "examples/portal/generate.ts"];
    const fresh = execFileSync(process.execPath, words, { cwd: ROOT, input, encoding: "utf8" });
    const kept = readFileSync(join(ROOT, "examples/portal/generated.ts"), "utf8");
    expect(kept, "run `npm run portal:types`").to.equal(fresh);
  });

  it("fit the code that uses them", () => {
    const checked = spawnSync("npx", ["tsc", "-p", "examples/portal"], { cwd: ROOT });
    expect([checked.status, String(checked.stdout)]).to.deep.equal([0, ""]);
  });
});
