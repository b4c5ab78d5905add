import { once } from "node:events";
import { join } from "node:path";
import { expect } from "chai";
import { graphql, jsonLines, spawnWaybill, startServer, waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { ordersPack, placed } from "../support/orders.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";

const noted = (no, note) => ({ message: "Noted", payload: { no, note } });
const NONE = { assigned: 0, attached: 0, ignored: 0, duplicate: 0, refused: 0 };

describe("publish", () => {
  let server;
  before(async () => {
    // Lower than the command's own, so that it has to find out what this server takes.
    const limits = { WAYBILL_LIMIT_PUBLISH_MANY: "100", WAYBILL_LIMIT_REQUEST_BYTES: "100000" };
    const env = { DATABASE_URL: await freshDatabase(), ...limits };
    server = await startServer(["dev", ordersPack()], { env });
  });
  after(() => server.stop());

  async function publish(content, name = "messages.jsonl", ...options) {
    const file = join(folderWith({ [name]: content }), name);
    const { stdout, ...rest } = await waybill(["publish", file, "--json", ...options], {
      env: server.env,
    });
    return { totals: JSON.parse(stdout), ...rest };
  }

  const notesOf = async (no) =>
    (await graphql(server, `{ case(type: "ORDER", key: "${no}") { facts } }`)).case?.facts.notes;

  for (const grant of ["admin", "publish"]) {
    it(`keeps a case's order across batches, however its key is spelt, with ${grant}`, async () => {
      const create = `mutation { createKey(subject: "erp", grants: ["${grant}"]) { key } }`;
      const env = { ...server.env, WAYBILL_KEY: (await graphql(server, create)).createKey.key };
      const spellings = [grant, grant.toUpperCase(), grant[0].toUpperCase() + grant.slice(1)];
      const numbers = Array.from({ length: 2100 }, (_, index) => index);
      const lines = numbers.map((n) => noted(`${spellings[n % 3]}${n % 20}`, String(n)));
      const input = jsonLines([...lines.slice(0, 1000), noted(null, ""), ...lines.slice(1000)]);
      const { stdout } = await waybill(["publish", "-", "--json"], { env, input });
      expect(JSON.parse(stdout)).to.deep.equal({ ...NONE, assigned: 2100, refused: 1 });
      for (const no of numbers.slice(0, 20)) {
        const expected = numbers.filter((n) => n % 20 === no).map(String);
        expect(await notesOf(`${grant}${no}`)).to.deep.equal(expected);
      }
    });
  }

  it("reads a JSON array, of messages or of one message's payloads", async () => {
    const items = [noted("J1", "a"), { no: "J1" }, noted("J1", "b")];
    const { totals, stderr } = await publish(JSON.stringify(items, null, 2), "a.json");
    expect(totals).to.deep.equal({ ...NONE, assigned: 2, refused: 1 });
    expect(stderr).to.match(/a\.json, item 2: .* needs --message/);
    await publish('[{"no": "J1", "note": "c"}]', "b.json", "--message", "Noted");
    expect(await notesOf("J1")).to.deep.equal(["a", "b", "c"]);
  });

  it("names each refused line with its cause, and goes on", async () => {
    const refused = [
      [JSON.stringify(placed("B2", "heavy")), "weight"],
      ['{"message": "Placed", "payload": {"no": "B3", "weight": 1e999}}', "weight"],
      ['{"message": "Plaiced", "payload": {}}', "Plaiced"],
      ['{"message": "Placed", ', "not JSON"],
      ['{"message": "Placed", "payload": {}},', "no list around them"],
      ['{"id": 1}\r{"id": 2}', "CR alone"],
      ["[1]", "one object on each line"],
      ['{"message": "Placed"}', "payload"],
      ['{"message": "Placed", "payload": {}, "ID": "x"}', 'unknown field "ID"'],
      ['{"message": "Placed", "payload": {}, "id": 1.5}', "id: expected text"],
      [JSON.stringify(placed("B1", 2)), "CONFLICT"],
      [JSON.stringify(noted("B4", "\0")), "note"],
      [JSON.stringify(noted("B5", "x".repeat(200_000))), "WAYBILL_LIMIT_REQUEST_BYTES"],
      ["x".repeat(11_000_000), "WAYBILL_LIMIT_REQUEST_BYTES"],
      [`{"message": "Noted", "payload": ${"[".repeat(20_000)}${"]".repeat(20_000)}}`, ""],
      ['{"message": "Noted", "payload": {"no": "B6", "note": "caf\xe9"}}', "not UTF-8"],
    ];
    const [first, last] = [placed("B1"), placed("B7")].map((line) => JSON.stringify(line));
    const text = [first, "", ...refused.map(([line]) => line), last].join("\n");
    const { status, totals, stderr } = await publish(Buffer.from(text, "latin1"));
    expect(totals).to.deep.equal({ ...NONE, assigned: 2, refused: refused.length });
    expect(status).to.equal(1);
    for (const [index, note] of stderr.trim().split("\n").entries()) {
      expect(note)
        .to.include(`messages.jsonl, line ${index + 3}: `)
        .and.include(refused[index][1]);
    }
  });

  it("takes equal lines with no id as different messages, once, however the file is saved", async () => {
    const text = jsonLines([noted("C", "x"), noted("C", "x")]);
    expect((await publish(text)).totals).to.deep.equal({ ...NONE, assigned: 2 });

    const again = await publish(`\uFEFF${text.replaceAll("\n", "\r\n\r\n")}${text.split("\n")[0]}`);
    expect(again).to.deep.include({ status: 1, totals: { ...NONE, duplicate: 2, assigned: 1 } });
    expect(again.stderr).to.match(/line 1: skipped as a duplicate.*\n.*line 3: skipped/);

    expect((await publish(text, "tomorrow.jsonl")).totals.assigned).to.equal(2);
    expect(await notesOf("C")).to.have.length(5);
  });

  it("fails when a weekly file repeats a row, until it is told which batch that is", async () => {
    const week = (price, ...options) =>
      publish(`no,note\nW,${price}\n`, "prices.csv", "--message", "Noted", ...options);
    await week(100);
    await week(120);
    const third = await week(100);
    expect(third).to.deep.include({ status: 1, totals: { ...NONE, duplicate: 1 } });
    expect(third.stderr).to.match(/row 2: skipped[^]*file name[^]*--resume[^]*--batch ID/);
    expect(await week(100, "--resume")).to.include({ status: 0, stderr: "" });
    expect(await notesOf("W")).to.deep.equal(["100", "120"]);

    expect(await week(100, "--batch", "W3")).to.include({ status: 0, stderr: "" });
    expect((await week(100, "--batch", "W3")).stderr).to.include("in the batch W3");
    expect(await week(100, "--batch", "W3", "--resume")).to.include({ status: 0 });
    expect(await notesOf("W")).to.deep.equal(["100", "120", "100"]);
  });

  it("knows a row in any spelling, and one that release 0.2.0 sent", async () => {
    const send = (text) => publish(text, "ports.csv", "--message", "Noted", "--resume");
    const [old, fresh] = ["ＥＮ\u200e,Đà Nẵng", "EN,Hải Phòng"].map((it) => it.normalize("NFD"));
    const input = { ...noted("EN", "Đà Nẵng"), id: "kxVgXf5k3O3E399xxvMXshiJ-1" };
    await graphql(
      server,
      "mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }",
      { input },
    );

    const text = `no,note\n${old}\n${fresh}\n`;
    expect((await send(text)).totals).to.deep.equal({ ...NONE, duplicate: 1, assigned: 1 });
    const respelt = await send("no,note\nｅｎ,Hải Phòng\n");
    expect(respelt.totals).to.deep.equal({ ...NONE, duplicate: 1 });
  });

  it("tells long numeric ids apart, and takes a repeat under one's own id calmly", async () => {
    const line = (id) => `{"id": ${id}, "message": "Noted", "payload": {"no": "L", "note": "x"}}\n`;
    const ids = ["7301944458120396801", "7301944458120396802", '"7301944458120396801"'];
    expect(await publish(ids.map(line).join(""))).to.deep.equal({
      status: 0,
      stderr: "",
      totals: { ...NONE, assigned: 2, duplicate: 1 },
    });
  });

  it("sends a line as soon as it comes", async () => {
    const command = spawnWaybill(["publish", "-"], { env: server.env });
    command.stdin.write(jsonLines([noted("D", "first")]));
    await until(() => notesOf("D"));
    command.stdin.end();
    expect(await once(command, "exit")).to.deep.equal([0, null]);
  });

  it("names a file that is not there", async () => {
    const { status, stderr } = await waybill(["publish", "absent.jsonl"], { env: server.env });
    expect(status).to.equal(1);
    expect(stderr).to.match(/^error: .*no such file.*absent.jsonl'\n$/);
  });
});
