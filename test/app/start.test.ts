import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "chai";
import { start } from "../../src/app/index.js";
import { graphql, ROOT } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { ORDERS, ordersPack, placed } from "../support/orders.js";
import { freshDatabase } from "../support/postgres.js";

const SCANS = `message Scanned for ORDER { no: Code, scans: [Evidence] }
process SCANNING for ORDER on failure hold { begin on Scanned { } }`;
const scanned = (no, ...scans) => ({ message: "Scanned", payload: { no, scans } });

describe("the library", () => {
  let app;
  before(async () => {
    const dir = ordersPack(undefined, { "scans.way": SCANS });
    app = await start({ dir, databaseUrl: await freshDatabase(), port: 0 });
  });
  after(() => app.stop());

  it("publishes, tells of the completion and gives the facts", async () => {
    const events = app.events({ kinds: ["PROCESS_COMPLETED"], caseType: "ORDER", caseKey: "a1" });
    expect(await app.case("ORDER", ["a1"])).to.equal(null);
    const { dispatch, duplicate } = await app.publish(placed("a1", 21));
    expect([dispatch.kind, duplicate]).to.deep.equal(["ASSIGN", false]);
    expect((await events.next()).value).to.deep.include({
      caseKey: ["A1"],
      processInstanceId: dispatch.processInstanceIds[0],
    });
    await events.return();
    expect((await app.case("ORDER", "a1")).facts).to.deep.equal({ no: "A1", price: 42, notes: [] });
    expect(await app.publish(placed("a1", 21))).to.deep.equal({ dispatch, duplicate: true });
  });

  it("gives a dispatch and an event just as the API does", async () => {
    const { cursor } = await graphql(app, "{ cursor }");
    const { dispatch } = await app.publish(placed("B1"));
    const events = app.events({ kinds: ["TASK_CHANGED"], after: cursor });
    const { value: event } = await events.next();
    await events.return();
    const served = await graphql(
      app,
      `{ node(id: "${dispatch.id}") { ... on Dispatch { ${Object.keys(dispatch).join()} } }
         events(filter: { kinds: [TASK_CHANGED] }, after: "${cursor}", first: 1) {
           nodes { ${Object.keys(event).join()} }
         } }`,
    );
    expect(served).to.deep.equal({ node: dispatch, events: { nodes: [event] } });
  });

  it("refuses a bad message with the field's path, and a kind of event that does not exist", async () => {
    const error = await app.publish(placed("C1", "heavy")).catch((thrown) => thrown);
    expect(error.code).to.equal("BAD_USER_INPUT");
    expect(error.path.at(-1)).to.equal("weight");
    expect(() => app.events({ kinds: ["PROCESS_COMPLETE"] })).to.throw("PROCESS_COMPLETED");
  });

  it("refuses a message that cites evidence which does not exist", async () => {
    for (const id of ["photo.jpg", `ev_${"0".repeat(32)}`]) {
      const error = await app.publish(scanned("E1", id)).catch((thrown) => thrown);
      expect(error).to.include({ code: "BAD_USER_INPUT", message: `there is no evidence "${id}"` });
    }
    expect(await app.case("ORDER", "E1")).to.equal(null);
  });

  it("lets no message overtake one whose evidence is being checked", async () => {
    const headers = { authorization: `Bearer ${app.key}` };
    const stored = await fetch(`${app.url}/evidence`, { method: "POST", headers, body: "a scan" });
    const { id } = await stored.json();
    const inputs = [scanned("F1", id), scanned("F1", "none"), scanned("F1")];
    const outcomes = await Promise.allSettled(inputs.map((input) => app.publish(input)));
    expect(outcomes.map(({ value, reason }) => value?.dispatch.kind ?? reason.code)).to.deep.equal([
      "ASSIGN",
      "BAD_USER_INPUT",
      "IGNORE",
    ]);
  });

  it("rejects with the diagnostics of a folder that does not compile", async () => {
    const dir = folderWith({ "orders.way": ORDERS.replace("price: Int?", "price: Innt?") });
    const error = await start({ dir, databaseUrl: await freshDatabase() }).catch((it) => it);
    expect(error.message).to.include("orders.way:1:38");
  });

  it("loads no HTTP stack without a port, ends its streams at stop and lets the process exit", async () => {
    const script = `
      import { createRequire } from "node:module";
      import { start } from "waybill";
      const app = await start({ dir: process.argv[1], data: process.argv[2] });
      const stream = (async () => { for await (const event of app.events()); })();
      await app.publish(${JSON.stringify(placed("D1"))});
      await Promise.all([app.stop(), app.stop(), stream]);
      const loaded = Object.keys(createRequire(import.meta.url).cache);
      console.log(loaded.filter((file) => /fastify|apollo/.test(file)).length);`;
    const words = ["--input-type=module", "-e", script, ordersPack(), folderWith()];
    const options = { cwd: ROOT, env: { PATH: process.env.PATH } };
    const output = await promisify(execFile)(process.execPath, words, options);
    expect(output).to.deep.equal({ stdout: "0\n", stderr: "" });
  });
});
