import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import manifest from "../../package.json" with { type: "json" };
import { readOrigin } from "../../src/store/upkeep/origin.js";
import { freshDatabase } from "../support/postgres.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { restore } from "./backup.js";
import { attach } from "./installed.js";

const FOLDER = join(import.meta.dirname, "dump");
const VOYAGE = join(FOLDER, "voyage");

const dumpsIn = (folder) => readdirSync(folder).filter((name) => name.endsWith(".sql.gz"));

async function restoreDump(folder, name) {
  const url = await freshDatabase();
  restore(url, gunzipSync(readFileSync(join(folder, name))).toString());
  return attach(url, join(folder, "pack"));
}

describe("the dump of each release", () => {
  let site;
  afterEach(() => site?.close());

  it("includes this release's, which `npm run dump` makes", () => {
    for (const folder of [FOLDER, VOYAGE]) {
      expect(dumpsIn(folder)).to.include(`${manifest.version}.sql.gz`);
    }
  });

  for (const name of dumpsIn(FOLDER)) {
    it(`is migrated, and every kind of step in it runs to its end: ${name}`, async () => {
      site = await restoreDump(FOLDER, name);
      expect((await readOrigin(site.database)).isRestored).to.equal(true);
      expect(await site.db("restored")).to.deep.equal({ deliveries: 1, tasks: 0, workers: 1 });
      await site.serve();
      const found = await site.ask('{ cases(search: "a") { nodes { key } } }');
      expect(found.nodes).to.deep.equal([{ key: ["A"] }]);

      expect(await replayServer(site)).to.eql({ A: "same" });

      const { nodes } = await site.ask("{ tasks { nodes { id step delivery { id } } } }");
      const { broken, byHand, invoice } = Object.fromEntries(nodes.map((it) => [it.step, it]));
      const [claim] = await site.ask('mutation { claimTasks(skills: ["Outside"]) { leaseToken } }');
      await site.ask(`mutation {
        completeTask(leaseToken: "${claim.leaseToken}", result: 1) { id }
        finishTask(id: "${byHand.id}", result: 1) { id }
        retryTask(id: "${broken.id}", reason: "mended") { id }
        reconcileDelivery(id: "${invoice.delivery.id}", finding: SENT, receipt: "R1", reason: "seen") { id }
      }`);
      await site.publish("Reply", { id: "A" });

      // Each fact that changes gives a review a new version, so it is decided last.
      await until(async () => (await site.count("tasks where live")) === 1);
      const [{ id, version }] = (await site.ask("{ reviews { nodes { id version } } }")).nodes;
      const decision = `{ id: "${id}", expectedVersion: ${version}, decision: APPROVE }`;
      await site.ask(`mutation { decideReview(input: ${decision}) { id } }`);

      await site.completed(1);
      const [{ facts }] = await site.sql("select facts from waybill.cases");
      expect(facts.ended).to.have.members(
        "running,planned,retrying,held,external,human,review,sleep,send,wait,each 6,repeat".split(
          ",",
        ),
      );
      expect(await site.count("tasks where step = 'booked.undo' and state = 'SUCCEEDED'")).to.equal(
        1,
      );
      await site.verify();
      expect(await replayServer(site)).to.eql({ A: "same" });
    });
  }

  for (const name of dumpsIn(VOYAGE)) {
    it(`keeps its indexes, tables, flows, pauses and schedules: ${name}`, async () => {
      site = await restoreDump(VOYAGE, name);
      await site.db("restored");
      await site.serve();
      const { nodes } = await site.ask(`{
        cases(search: "note 499") { nodes { facts comments { nodes { text } } } }
      }`);
      expect(nodes[0].facts.notes).to.have.length(500);
      expect(nodes[0].comments.nodes).to.eql([{ text: "Fragile" }]);
      expect(await site.ask("{ schedules { name } }")).to.eql([{ name: "YEARLY" }]);

      await site.publish("VoyageMoved", { voyage: "V1", cutOff: "2130-01-17T00:00:00Z" });
      const moves = await site.ask("{ events(filter: { kinds: TIMER_MOVED }) { nodes { data } } }");
      expect(JSON.stringify(moves)).to.match(/2130-01-10.*2130-01-17/);

      expect((await site.publish("GatedIn", { box: "BOX2" }, "early")).duplicate).to.equal(true);
      await site.publish("BoxAdded", { no: "B", box: "BOX2" });
      await site.publish("GatedIn", { box: "BOX1" });
      await site.publish("Papers", { no: "B" });
      await site.publish("Paid", { no: "B" });
      await site.ask('mutation { unpause(kind: SKILL, target: "Reserve", reason: "up") { kind } }');

      await site.completed(1);
      const { facts } = await site.ask('{ case(type: "BOOKING", key: ["B"]) { facts } }');
      expect(facts).to.deep.include({ usd: "120.5", boxes: ["BOX1", "BOX2"] });
      expect(facts.manifest.lines).to.eql([...facts.notes, "rice", "tea"]);
      const told = await site.ask(
        "{ events(filter: { kinds: FACTS_CHANGED }) { nodes { data } } }",
      );
      const manifests = told.nodes.flatMap(({ data }) => data.facts.manifest ?? []);
      expect(manifests.at(-1)).to.eql(facts.manifest);
      const reserved = await site.ask('{ tasks(step: "reserved") { nodes { result } } }');
      expect(reserved.nodes, "the number of its attachments").to.eql([{ result: 2 }]);
      await site.verify();
      expect(await replayServer(site)).to.eql({ B: "same" });
    });
  }
});
