import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import manifest from "../../package.json" with { type: "json" };
import { isRestored } from "../../src/store/upkeep/origin.js";
import { freshDatabase } from "../support/postgres.js";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { restore } from "./backup.js";
import { attach } from "./installed.js";

const FOLDER = join(import.meta.dirname, "dump");
const DUMPS = readdirSync(FOLDER).filter((name) => name.endsWith(".sql.gz"));

describe("the dump of each release", () => {
  let site;
  afterEach(() => site?.close());

  it("includes this release's, which `npm run dump` makes", () => {
    expect(DUMPS).to.include(`${manifest.version}.sql.gz`);
  });

  for (const name of DUMPS) {
    it(`is migrated, and every kind of step in it runs to its end: ${name}`, async () => {
      const url = await freshDatabase();
      restore(url, gunzipSync(readFileSync(join(FOLDER, name))).toString());
      site = await attach(url, join(FOLDER, "pack"));
      expect(await isRestored(site.database.pool)).to.equal(true);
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
});
