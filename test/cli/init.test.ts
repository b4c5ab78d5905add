import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { graphql, spawnWaybill, startServer, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";

describe("a new pack, outside any project", () => {
  const cwd = join(folderWith(), "new/pack");
  const run = (words, options) => waybill(words.split(" "), { cwd, ...options });
  before(async () => expect((await waybill(["init", cwd])).status).to.equal(0));

  it("passes check and fmt, has a graph, and its scenarios reach all of it", async () => {
    const [check, fmt, graph, test] = await Promise.all(
      ["check --github", "fmt --check", "graph . BILLING", "test --coverage --junit out/a.xml"].map(
        (words) => run(words),
      ),
    );
    expect([check, fmt, graph, test].map(({ status }) => status)).to.deep.equal([0, 0, 0, 0]);
    expect(check.stdout).to.equal("Checked 2 files: 0 errors, 0 warnings\n");
    expect(graph.stdout).to.match(/^flowchart TD\n/);
    expect(test.stdout).to.include("Reached 3 of 3 steps, 3 of 3 rules, 2 of 2 table rows");
    expect(readFileSync(join(cwd, "out/a.xml"), "utf8")).to.include('tests="2" failures="0"');
    expect(readFileSync(join(cwd, ".gitignore"), "utf8")).to.include(".waybill/");
  });

  it("overwrites nothing", async () => {
    const taken = folderWith({ "scenarios.way": "mine" });
    const ignoring = folderWith({ ".gitignore": "mine" });
    const results = await Promise.all([taken, ignoring].map((dir) => waybill(["init", dir])));
    expect(results.map(({ status }) => status)).to.deep.equal([1, 0]);
    expect(readdirSync(taken)).to.deep.equal(["scenarios.way"]);
    expect(readFileSync(join(ignoring, ".gitignore"), "utf8")).to.equal("mine");
  });

  it("runs under dev, and takes CSV from a key that may only publish @long", async () => {
    const server = await startServer(["dev"], {
      cwd,
      env: { DATABASE_URL: await freshDatabase() },
    });
    try {
      const create = 'mutation { createKey(subject: "erp", grants: ["publish"]) { key } }';
      const env = { ...server.env, WAYBILL_KEY: (await graphql(server, create)).createKey.key };
      const input = "Orders\r\nOrder No;Weight kg\r\n007;10\r\n008;1.200\r\n";
      const first = await run("publish - --message OrderPlaced --json", { env, input });
      expect(JSON.parse(first.stdout)).to.include({ assigned: 1, refused: 1 });
      expect(first.stderr).to.match(/^row 4: column B \(Weight kg\): "1.200" may be/);
      const second = await run("publish - --message OrderPlaced --decimal comma", { env, input });
      expect(second.stdout).to.equal("1 assigned, 0 attached, 0 ignored, 1 duplicate, 0 refused\n");

      const query = '{ case(type: "ORDER", key: "008") { facts } }';
      const price = await until(async () => (await graphql(server, query)).case.facts.price);
      expect(price).to.equal("3000");
    } finally {
      await server.stop();
    }
  });

  it("is tested again on each save, also of JSON that is imported from outside it", async () => {
    const [rate, config] = [join(cwd, "../rate.json"), join(cwd, "waybill.config.ts")];
    const watching = spawnWaybill(["test", "--watch"], { cwd });
    let output = "";
    for (const stream of [watching.stdout, watching.stderr])
      stream.on("data", (it) => (output += it));
    const told = (text) =>
      until(() => output.includes(text) && output.includes("Watching")).catch(() =>
        expect.fail(`No "${text}" in: ${output}`),
      );
    async function save(file, text, awaited) {
      output = "";
      writeFileSync(file, text);
      // A file that has only just been imported may not be watched yet.
      const again = setInterval(() => writeFileSync(file, text), 3000);
      await told(awaited).finally(() => clearInterval(again));
    }
    try {
      await told("2 passed");
      writeFileSync(rate, '"1"');
      const handlers = "export default { handlers: { PriceOrder: () => rate } }";
      await save(config, `import rate from "../rate.json"; ${handlers}`, "1 failed");
      await save(rate, '"25"', "2 passed");
      await save(join(cwd, "more.way"), "enum {", "more.way:1:6");
      await save(join(cwd, "more.way"), 'scenario "more" { expect true }', "3 passed");
    } finally {
      watching.kill();
    }
  });
});
