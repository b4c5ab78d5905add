import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import { readSources } from "../../src/app/sources.js";
import { compile } from "../../src/compiler/compile.js";
import { graphql } from "../support/cli.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";
import { restore } from "./backup.js";
import { attach } from "./installed.js";
import { MESSAGES } from "./spellings/messages.js";

const FOLDER = join(import.meta.dirname, "spellings");

describe("text that release 0.2.0 stored in other spellings", () => {
  let site;
  const factsOf = async (key) =>
    (await site.ask(`{ case(type: "LOAD", key: ${JSON.stringify(key)}) { facts } }`)).facts;

  before(async () => {
    const url = await freshDatabase();
    restore(url, gunzipSync(readFileSync(join(FOLDER, "0.2.0.sql.gz"))).toString());
    site = await attach(url, FOLDER);
    await site.verify();
    await site.db("restored");
    await site.serve();
  });
  after(() => site?.close());

  it("leaves the release with the literals that the compiler gives now", async () => {
    const literals = ({ definitions }) =>
      JSON.stringify(definitions)
        .match(/"(?:value|default)":"[^"]*"/g)
        .toSorted();
    const [{ program }] = await site.sql("select program from waybill.releases");
    expect(literals(program)).to.deep.equal(literals(compile(await readSources(FOLDER)).program));
  });

  it("keeps every case, each under a key that reaches it", async () => {
    const { nodes } = await site.ask('{ cases(type: "LOAD") { nodes { key } } }');
    const keys = ["BK1", "BK1042", "BK1042~2", "BK7", "BK7~2", "~~2"];
    expect(nodes.map(({ key }) => key[0])).to.have.members(keys);
    expect(await factsOf("BK1042\u200e")).to.include({ ref: "BK1042", port: "Hải Phòng" });
    expect(await factsOf("BK1042~2")).to.include({ ref: "BK1042", port: "Vũng Tàu" });
    expect(await factsOf("BK7")).to.include({ port: "Hải Phòng" });
    expect(await factsOf("~~2")).to.include({ ref: "" });
  });

  it("raises an alert on each case that could not keep its key", async () => {
    const { nodes } = await site.ask("{ alerts(open: true) { nodes { text case { key } } } }");
    const texts = Object.fromEntries(nodes.map((alert) => [alert.case.key[0], alert.text]));
    expect(texts).to.include.keys("BK1042~2", "BK7~2", "~~2");
    expect(texts["BK1042~2"]).to.include('Two LOAD cases had the key "BK1042"');
  });

  it("takes each old message for a repeat, and other content for a conflict", async () => {
    for (const { message, payload, id } of MESSAGES.slice(0, -1)) {
      expect(await site.publish(message, payload, id), id).to.deep.equal({ duplicate: true });
    }
    const changed = site.publish("Noted", { ref: "BK1042", text: "new" }, "only-second");
    expect(await changed.catch(String)).to.include("CONFLICT");
  });

  it("shows a partner its cases, and finds them by a fact", async () => {
    const [holder] = await site.sql(
      "select subject, parties[1] as party from waybill.api_keys where parties <> '{}'",
    );
    expect(holder).to.deep.equal({ subject: "Lê Văn", party: "Việt" });
    const { key } = await site.ask(
      'mutation { createKey(subject: "Lan", party: "việt", roles: ["HAULIER"]) { key } }',
    );
    const query = '{ cases(facts: { port: "Hải Phòng" }) { totalCount } }';
    expect(await graphql({ url: site.url, key }, query)).to.deep.equal({
      cases: { totalCount: 4 },
    });
  });

  it("lets a running workflow find its messages, its table's row and its earlier result", async () => {
    await until(async () => {
      const { done, home } = await factsOf("BK1");
      return home && done.includes("docked");
    });
    await site.publish("Sealed", { ref: "BK1", seal: "S1" });
    await site.publish("Sealed", { ref: "BK1", seal: "S2" });
    const [{ id, version, candidate }] = (
      await site.ask("{ reviews { nodes { id version candidate } } }")
    ).nodes;
    expect(candidate).to.equal("");
    const decision = `{ id: "${id}", expectedVersion: ${version}, decision: APPROVE }`;
    await site.ask(`mutation { decideReview(input: ${decision}) { id } }`);

    await site.completed(1);
    expect(await factsOf("BK1")).to.deep.include({
      done: ["docked", "sealed true"],
      price: 100,
      label: "ＳＥＥＮ：true",
      seal: "",
    });
    await site.verify();
  });
});
