import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { graphql, startServer, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { ORDERS, placed } from "../support/orders.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";

const CONFIG = `import { rate } from "./rates.js";
console.log("A configuration may print");
export default { handlers: { Price({ weight }: { weight: number }) {
  if (weight === 13) {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    void Promise.reject(proxy);
    setTimeout(() => { throw { get message() { throw 1; } }; });
    setTimeout(() => Promise.reject(new Error("a stray promise")));
  }
  return weight * rate;
} } };`;

describe("dev", () => {
  const pack = { "orders.way": ORDERS, "waybill.config.ts": CONFIG };
  const cwd = folderWith({ ...pack, "rates.ts": "export const rate: number = 2" });
  let server;
  before(async () => (server = await startServer(["dev"], { cwd })));
  after(() => server.stop());

  const release = async () => (await graphql(server, "{ release { number } }")).release.number;

  async function priceOf(no, weight) {
    const publish = "mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }";
    await graphql(server, publish, { input: placed(no, weight) });
    const query = `{ case(type: "ORDER", key: "${no}") { facts } }`;
    return until(async () => (await graphql(server, query)).case.facts.price);
  }

  async function save(file, text, awaited) {
    const { length } = server.stderr();
    writeFileSync(join(cwd, file), text);
    await until(() => server.stderr().slice(length).includes(awaited));
  }

  it("runs TypeScript handlers under plain node, and outlives their stray errors", async () => {
    expect(await priceOf("A", 13)).to.equal(26);
    await until(() => server.stderr().includes("a stray promise"));
    expect(await priceOf("B", 1)).to.equal(2);
  });

  it("reloads the handlers when a file that they import is saved", async () => {
    await save("rates.ts", "export const rate = 3", "Reloaded the handlers");
    expect(await priceOf("C", 1)).to.equal(3);
  });

  it("shows a save that fails, and goes on with what it had", async () => {
    await save("rates.ts", "export const = ", "could not be loaded");
    await save("orders.way", `${ORDERS}enum {`, "Nothing was deployed");
    expect(server.stderr()).to.include("orders.way:20:6");
    expect(await priceOf("D", 1)).to.equal(3);
    expect(await release()).to.equal(1);
    await save("rates.ts", "export const rate = 3", "Reloaded the handlers");
  });

  it("deploys a save that compiles", async () => {
    await save("orders.way", ORDERS.replace("= price", "= price + 100"), "Deployed release 2");
    expect(await priceOf("E", 1)).to.equal(103);
  });

  it("refuses a second dev on the same data, or on the same port @long", async () => {
    const second = await waybill(["dev", "--port", "0"], { cwd });
    expect(second.status).to.equal(1);
    expect(second.stderr).to.include("Another Waybill is using the data");

    const env = { DATABASE_URL: await freshDatabase() };
    const third = await waybill(["dev", "--port", new URL(server.url).port], { cwd, env });
    expect(third.status).to.equal(1);
    expect(third.stderr).to.include("it is in use");
  });

  it("stops cleanly, and starts again on the same cases and release", async () => {
    expect(await server.stop("SIGINT")).to.equal(0);
    server = await startServer(["dev"], { cwd });
    expect(await release()).to.equal(2);
    expect(await priceOf("A", 13)).to.equal(26);
  });

  it("does not start on definitions that do not compile", async () => {
    const broken = folderWith({ "a.way": "enum {" });
    const env = { DATABASE_URL: await freshDatabase() };
    const { status, stdout, stderr } = await waybill(["dev", broken, "--json", "--port=0"], {
      env,
    });
    expect({ status, stdout }).to.deep.equal({ status: 1, stdout: "" });
    expect(stderr).to.include("a.way:1:6");
  });
});
