import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import { deleteTableVersions } from "../../src/store/upkeep/delete-table-versions.js";
import { waybill } from "../support/cli.js";
import { until } from "../support/until.js";
import { DEPLOY, startApi, useApi } from "./support/api.js";
import { LOAD, rate, rates, TARIFF } from "./support/tariff.js";

const FILE = `mutation ($file: TableFile!, $table: String = "Tariff") {
  loadTableFile(table: $table, file: $file) { version rows added changed removed } }`;
const QUOTE = `{ evaluate(decision: "Quote", input: { size: "D20" }) { result } }`;
const FACTS = `query ($no: String!) { case(type: "JOB", key: [$no]) { facts } }`;
const fileOf = (content, more = {}) => ({
  base64: Buffer.from(content).toString("base64"),
  ...more,
});
const quoted = async (caller, no) => (await caller.get(FACTS, { no })).facts.quoted;

describe("a table, in the API", () => {
  const api = useApi();
  async function loaded(rows = rates(100)) {
    const home = await api.tenant(TARIFF);
    await home.admin.get(LOAD, { rows });
    return home;
  }

  it("counts what a load changes, and makes no version of a dry run or of the same rows", async () => {
    const { admin } = await loaded();
    const rows = [rate("D20", 120), rate("D40", 5, { origin: "THBKK" })];
    const counts = { rows: 2, added: 1, changed: 1, removed: 1 };
    expect(await admin.get(LOAD, { rows, dryRun: true })).to.eql({ version: 1, ...counts });
    expect((await admin.refusal(LOAD, { rows, expectedVersion: 0 })).code).to.equal("CONFLICT");
    expect(await admin.get(LOAD, { rows, expectedVersion: 1 })).to.eql({ version: 2, ...counts });
    expect(await admin.get(LOAD, { rows: rows.toReversed() })).to.include({ version: 2, added: 0 });
  });

  it("names every bad row of a file at once, and changes nothing", async () => {
    const { admin } = await loaded();
    const file = fileOf(`Origin;Size;Valid from;Valid to;USD
      VNSGN;D20;2030-01-01;2030-01-31;10
      VNSGN;D45;2030-01-01;;10
      VNSGN;D40;2030-01-01;;0
      VNSGN;D20;2030-01-31;;10
      THBKK;D20;2030-02-01;2030-01-31;10`);
    const { message } = await admin.refusal(FILE, { file });
    expect(message.match(/rows? \d[^:]*/g)).to.eql(["rows 2 and 5", "row 3", "row 4", "row 6"]);
    expect(message).to.include('Tariff("VNSGN", D20, "2030-01-31") finds both');
    expect((await admin.refusal(FILE, { file: fileOf("") })).message).to.include("--allow-empty");
    expect((await admin.get(QUOTE)).result).to.equal(100);
    await admin.get(LOAD, { rows: [], allowEmpty: true });
    expect((await admin.get(QUOTE)).result).to.equal(null);
  });

  it("lets a role evaluate what it `evaluates`, and neither read nor load the table", async () => {
    const sales = await (await loaded()).caller({ roles: ["SALES"] });
    expect((await sales.get(QUOTE)).result).to.equal(100);
    for (const [query, variables] of [
      [`{ evaluate(decision: "Margin", input: {}) { result } }`],
      [`{ tableRows(table: "Tariff") { totalCount } }`],
      [LOAD, { rows: rates(1) }],
    ]) {
      expect((await sales.refusal(query, variables)).code).to.equal("FORBIDDEN");
    }
  });

  it("is loaded, exported, listed and restored from the command line", async () => {
    const { admin } = await loaded([rate("D20", 100, { note: '=1+1, "a"' })]);
    const env = { WAYBILL_URL: api.url, WAYBILL_KEY: admin.bearer };
    const run = async (words, input?) =>
      (await waybill(["table", ...words.split(" ")], { env, input })).stdout;
    const csv = await run("export Tariff");
    const load = await run("load Tariff - --json --reason GRI", csv.replace("100", "120"));
    expect(JSON.parse(load)).to.eql({ version: 2, rows: 1, added: 0, changed: 1, removed: 0 });
    expect(await admin.get(FILE, { file: fileOf(csv) })).to.include({ version: 3, changed: 1 });
    await run("restore Tariff --version 2");
    expect((await admin.get(QUOTE)).result).to.equal(120);
    expect(await run("versions Tariff")).to.match(/^Version 4 .*restores version 2\n.*\n.*"GRI"/);
  });

  it("is pruned of the old versions that no case has read, and then verifies", async () => {
    const { admin, name } = await loaded();
    await admin.publish("Asked", { no: "J" });
    for (const usd of [2, 3]) await admin.get(LOAD, { rows: rates(usd) });
    expect(await deleteTableVersions(api.database.pool, name, Date.now() + 1000)).to.equal(1);
    const { versions } = await admin.get(
      `{ referenceTable(table: "Tariff") { versions { version } } }`,
    );
    expect(versions).to.eql([{ version: 3 }, { version: 1 }]);
    const verified = await waybill(["db", "verify"], { env: { DATABASE_URL: api.databaseUrl } });
    expect(verified.status, verified.stdout).to.equal(0);
  });

  describe("with a second server", () => {
    let other;
    before(async () => {
      other = await startApi({ databaseUrl: api.databaseUrl, limits: { tableRows: 2 } });
    });
    after(() => other.stop());

    it("refuses more rows than its limit", async () => {
      const admin = other.as((await loaded()).admin.bearer);
      const { code, message } = await admin.refusal(LOAD, { rows: [...rates(1), ...rates(1)] });
      expect([code, message]).to.eql(["LIMIT_EXCEEDED", message.match(/.*TABLE_ROWS.*/)?.[0]]);
    });

    it("counts a file's rows before it reads them, but not those above its header", async () => {
      const admin = other.as((await loaded()).admin.bearer);
      const header = "Origin,Size,Valid from,Valid to,USD";
      const codeOf = async (rows) =>
        (await admin.refusal(FILE, { file: fileOf(`Our rates\n${header}\n${rows}`) })).code;
      expect(await codeOf("bad\nbad\n")).to.equal("BAD_USER_INPUT");
      // Nothing below a second header is read, so only the count can have seen the last row.
      const reordered = header.split(",").toReversed().join();
      expect(await codeOf(`bad\n${reordered}\nbad\n`)).to.equal("LIMIT_EXCEEDED");
    });

    it("prices by one whole version, and none older than was last answered", async () => {
      const { admin } = await loaded(rates(1));
      const nodes = [admin, other.as(admin.bearer)];
      const loads = 12 * Number(process.env.WAYBILL_TEST_RUNS ?? 1);
      let answered = 1;
      async function load() {
        while (answered < loads) {
          await nodes[answered % 2].get(LOAD, { rows: rates(answered + 1) });
          answered++;
          await price(nodes[answered % 2], "Asked", `after${answered}`);
        }
      }
      async function price(node, message, no) {
        const least = answered;
        await node.publish(message, { no });
        const [first, second] = await quoted(node, no);
        expect(first).to.equal(second).and.be.at.least(least);
      }
      async function keepPricing(node, at) {
        await price(node, "Asked", `J${at}`);
        while (answered < loads) await price(node, "AskedAgain", `J${at}`);
      }
      await Promise.all([load(), ...[...nodes, ...nodes].map(keepPricing)]);
    });

    it("reads a calendar's table that the other server loaded", async () => {
      const { admin } = await api.tenant(`table Off key day { day: Date }
        calendar K "UTC" { open mon..sun "00:00".."24:00"  closed Off }
        function next(day: Date) -> Date = addWorkingDays(day, 1, K)
        case JOB key no { no: Code, quoted: Date? }
        message Asked for JOB { no: Code }
        role DESK { owner "lead"  writes quoted }
        workflow W() for JOB owner DESK { outcome DONE
          sleep z = "PT0.01S" of K  set case.quoted = next("2130-01-01")  complete DONE }
        process P for JOB { begin on Asked { start W() } }`);
      await admin.get(LOAD, { table: "Off", rows: [{ day: "2130-01-02" }] });
      const far = other.as(admin.bearer);
      const asked = `{ evaluate(decision: "next", input: { day: "2130-01-01" }) { result } }`;
      await far.publish("Asked", { no: "J" });
      expect(await until(async () => (await quoted(far, "J")) ?? undefined)).to.equal("2130-01-03");
      await admin.get(LOAD, { table: "Off", rows: [{ day: "2130-01-03" }] });
      expect((await far.get(asked)).result).to.equal("2130-01-02");
    });
  });

  describe("whose shape a deploy changes", () => {
    const changed = (...pairs) =>
      pairs.reduce((text, [from, to]) => text.replace(from, to), TARIFF);
    async function refusalOf({ admin }, text) {
      const query = DEPLOY.replace("message", "message hint");
      const { diagnostics } = await admin.get(query, { files: [{ path: "pack.way", text }] });
      const errors = diagnostics.filter(({ severity }) => severity === "ERROR");
      return errors.map(({ message, hint }) => `${message}; ${hint}`).join("\n");
    }
    const BY_ORIGIN = [
      ["key origin, size", "key origin"],
      ['"VNSGN", size,', '"VNSGN",'],
    ];
    const REFUSED = [
      [
        [["note: Text?", "note: Text?, eur: Int"]],
        /`Tariff.eur` is new and required, and row 1 of/,
      ],
      [[["note: Text?", "note: Text"]], /may no longer be null, and row 2 of its version 1/],
      [[["note: Text?", "note: Int?"]], /changes from Text to Int, and row 1/],
      [[["usd > 0", "usd > 150"]], /new `ensure` on `usd`, and row 1/],
      [
        [
          [/D20, D40/, "D20"],
          [", Quote(D40)", ""],
          [", Quote(D40)", ""],
        ],
        /member D40, and row 2/,
      ],
      [BY_ORIGIN, /one look-up could find rows 1 and 2 of its version 1/],
    ];
    for (const [pairs, expected] of REFUSED) {
      it(`is refused with ${expected.source}, until the rows allow it`, async () => {
        const home = await loaded([rate("D20", 100, { note: "7" }), rate("D40", 200)]);
        const refusal = await refusalOf(home, changed(...pairs));
        expect(refusal).to.match(expected);
        const rows = refusal.includes("--allow-empty") ? [] : [rate("D20", 200, { note: "" })];
        await home.admin.get(LOAD, { rows, allowEmpty: true });
        await home.deploy(changed(...pairs));
      });
    }

    it("is read in each release's own shape, by old instances and new", async () => {
      const home = await loaded();
      await home.admin.publish("Asked", { no: "old" });
      await home.deploy(
        changed(["note: Text?", "fee: Int = 5"], ["D20, D40", "D20, D40, D45"], ["?.usd", "?.fee"]),
      );
      expect((await home.admin.get(QUOTE)).result).to.equal(5);
      await home.admin.get(LOAD, { rows: [...rates(120), rate("D45", 1)] });
      await home.admin.publish("AskedAgain", { no: "old" });
      expect(await quoted(home.admin, "old")).to.eql([120, 120]);
    });

    it("is refused while a live instance could misread what is loaded next", async () => {
      const home = await loaded([rate("D20", 100)]);
      await home.admin.publish("Asked", { no: "old" });
      const unused = ["?.usd", "?.fee"];
      const without = (usd) =>
        changed(["usd: Int", `${usd} fee: Int = 1`], ["usd >", "fee >"], unused);
      for (const text of [changed(...BY_ORIGIN), without("")]) {
        expect(await refusalOf(home, text)).to.include("1 live instance of PRICE on release 1");
      }
      await home.deploy(without("usd: Int = 0"));
      const env = { WAYBILL_URL: api.url, WAYBILL_KEY: home.admin.bearer };
      await waybill(["migrate", "--all", "--apply", "--reason", "advised"], { env });
      await home.deploy(without(""));
    });
  });

  it("takes UN/LOCODE as it is published, once its repeated codes are gone", async function () {
    const path = join(import.meta.dirname, "../../../shared/data/unlocode/code-list-2015-1.csv.gz");
    if (!existsSync(path)) {
      console.log("    skipped: ../shared/data/unlocode is absent");
      return this.skip();
    }
    const { admin } = await api.tenant(
      "table Place key country, code { country: Code, code: Code, name: Text }",
    );
    const all = gunzipSync(readFileSync(path)).toString("latin1").split("\n");
    const lines = all.filter((line) => /^[^,]*,"?(BE|SE)"?,/.test(line));
    const columns = "-,country,code,name,-,-,-,-,-,-,-,-".split(",");
    const variables = (kept) => ({
      table: "Place",
      file: fileOf(Buffer.from(kept.join("\n"), "latin1"), { columns, encoding: "latin1" }),
    });
    const { message } = await admin.refusal(FILE, variables(lines));
    expect(message).to.match(/rows \d+ and \d+: Place\("BE", "BRU"\) finds both/);
    const bad = [...message.matchAll(/(\d+): /g)].map(([, row]) => row - 1);
    await admin.get(FILE, variables(lines.filter((_, at) => !bad.includes(at))));
    const found = await admin.get(
      `{ tableLookUp(table: "Place", values: ["SE", "GOT"]) { values } }`,
    );
    expect(found.values.name).to.equal("Göteborg");
  });
});
