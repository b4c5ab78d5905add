import { execSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { graphql, jsonLines, startServer, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { ORDERS, ordersPack, placed } from "../support/orders.js";
import { freshDatabase, query } from "../support/postgres.js";
import { until } from "../support/until.js";

/** It says that it has begun, and then runs until the test lets it end. */
const SLOW_HANDLER = `async ({ weight }) => {
  const fs = await import("node:fs");
  fs.writeFileSync(new URL("begun", import.meta.url), "");
  while (!fs.existsSync(new URL("end", import.meta.url))) await new Promise((r) => setTimeout(r, 20));
  return weight * 2;
}`;

describe("from an empty database to production @long", () => {
  const pack = ordersPack(SLOW_HANDLER);
  const env = {};
  const run = (command, input?) => waybill(command.split(" "), { env, cwd: pack, input });
  const json = async (command) => JSON.parse((await run(`${command} --json`)).stdout);
  const ask = (text) => graphql({ url: api.url, key: env.WAYBILL_KEY }, text);
  let api;
  before(async () => (env.DATABASE_URL = await freshDatabase()));
  after(() => api?.stop());

  it("refuses to serve a schema that is behind, until it is migrated", async () => {
    const { status, stderr } = await run("serve --port 0");
    expect(status).to.equal(1);
    expect(stderr).to.include("Run: waybill db migrate");
    expect((await json("db migrate")).applied).not.to.deep.equal([]);
    expect((await json("db migrate")).applied).to.deep.equal([]);
  });

  it("prints a new key alone, and serves without deploying", async () => {
    const { stdout } = await run(
      "keys create --tenant acme --subject ci --grant admin --role DESK",
    );
    expect(stdout).to.match(/^\S+\n$/);
    api = await startServer(["serve", pack, "--only", "api"], { env });
    Object.assign(env, { WAYBILL_URL: api.url, WAYBILL_KEY: stdout.trim() });
    expect(await ask("{ me { tenant subject } release { number } }")).to.deep.equal({
      me: { tenant: "acme", subject: "ci" },
      release: null,
    });
  });

  it("deploys nothing on an error or a dry run", async () => {
    const broken = folderWith({ "orders.way": ORDERS.replace("= price", '= "free"') });
    const { status, stderr } = await run(`deploy ${broken}`);
    expect(status).to.equal(1);
    expect(stderr).to.include("orders.way:9:20").and.include('set case.price = "free"');
    expect((await run("deploy --dry-run")).stdout).to.include("workflow PRICE, version 1");
    expect((await ask("{ release { number } }")).release).to.equal(null);
  });

  it("deploys with the git commit", async () => {
    const author = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    const script = `git init -q && git add . && git ${author} commit -qm pack && git rev-parse HEAD`;
    const commit = execSync(script, { cwd: pack, encoding: "utf8" }).trim();
    expect((await json("deploy")).release).to.deep.equal({ number: 1, commit });
    expect((await run("deploy")).stdout).to.equal("Nothing changed: release 1 stays.\n");
  });

  it("runs tasks in a worker, which finishes its attempt before it obeys SIGTERM", async () => {
    await run("publish -", jsonLines([placed("A", 4)]));
    expect(existsSync(join(pack, "begun"))).to.equal(false);
    const worker = await startServer(["serve", pack, "--only", "worker"], { env });
    await until(() => existsSync(join(pack, "begun")));
    const stopped = worker.stop();
    await until(() => worker.stderr().includes("Draining"));
    writeFileSync(join(pack, "end"), "");
    expect(await stopped).to.equal(0);
    const { tasks } = await ask("{ tasks { nodes { result executions { state } } } }");
    expect(tasks.nodes).to.deep.equal([{ result: 8, executions: [{ state: "SUCCEEDED" }] }]);
  });

  it("verifies the database, and fails once it is damaged", async () => {
    expect(await run("db verify --json")).to.include({ status: 0, stdout: "[]\n" });
    await query(env.DATABASE_URL, "delete from waybill.events where version = 1");
    const { status, stdout } = await run("db verify");
    expect(status).to.equal(1);
    expect(stdout).to.include("tenant acme");
  });

  it("lists keys without their secrets, and revokes one", async () => {
    const keys = await json("keys list --tenant acme");
    expect(keys[0]).to.deep.include({ subject: "ci", grants: ["admin"], roles: ["DESK"] });
    expect(JSON.stringify(keys)).not.to.include(env.WAYBILL_KEY);
    expect((await run(`keys revoke ${keys[0].id}`)).status).to.equal(0);
    expect((await run(`keys revoke ${env.WAYBILL_KEY}`)).status).to.equal(1);
    await until(async () => (await run("deploy")).stderr.includes("check WAYBILL_KEY"));
  });
});
