import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { expect } from "chai";
import fc from "fast-check";
import { limitLines, splitLines } from "../../src/cli/publish/lines.js";
import { jsonLines, waybill } from "../support/cli.js";

const ACCEPTED = { dispatch: { kind: "ASSIGN" }, duplicate: false };
const input = jsonLines(["a", "b", "c"].map((id) => ({ message: "M", id, payload: {} })));

/** Publishes to a server that gives each of `replies` in turn, and notes the ids that it is sent. */
async function publishTo(replies, lines = input) {
  const requests = [];
  const server = createServer((request, response) => {
    void json(request).then(({ variables }) => {
      requests.push(variables.inputs.map(({ id }) => id).join(""));
      replies.shift()(response);
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const env = { WAYBILL_URL: `http://127.0.0.1:${server.address().port}/`, WAYBILL_KEY: "key" };
  const result = await waybill(["publish", "-", "--json"], { env, input: lines });
  server.close();
  return { ...result, requests };
}

const answer =
  (...publishMany) =>
  (response) =>
    response.end(JSON.stringify({ data: { publishMany } }));

describe("publish, when the server falters", () => {
  it("sends again only what was UNAVAILABLE, through a proxy's error and a cut connection", async () => {
    const away = { errorCode: "UNAVAILABLE", error: "The database is away" };
    const { status, stdout, requests } = await publishTo([
      answer(ACCEPTED, away, away),
      (response) => response.writeHead(503).end("<h1>Back soon</h1>"),
      (response) => response.destroy(),
      answer(ACCEPTED, ACCEPTED),
    ]);
    expect(requests).to.deep.equal(["abc", "bc", "bc", "bc"]);
    expect(JSON.parse(stdout)).to.include({ assigned: 3, refused: 0 });
    expect(status).to.equal(0);
  });

  it("tells a duplicate of its own first try from one of last week", async () => {
    const retried = (at) =>
      publishTo(
        [
          (response) => response.destroy(),
          (response) =>
            answer({ dispatch: { kind: "ASSIGN", at: at() }, duplicate: true })(response),
        ],
        jsonLines([{ message: "M", payload: {} }]),
      );
    expect(await retried(() => new Date())).to.include({ status: 0, stderr: "" });
    expect(await retried(() => new Date(Date.now() - 7 * 86_400_000))).to.include({ status: 1 });
  });

  it("says so when something else answers at the address", async () => {
    const { status, stderr } = await publishTo([(response) => response.writeHead(404).end("?")]);
    expect(stderr).to.match(/answered HTTP 404.*\nStopped at line 1\./);
    expect(status).to.equal(1);
  });
});

describe("splitting input into lines", () => {
  it("gives the same lines however the bytes arrive, and drops only those too long", () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.stringMatching(/^[aé\n]*$/)), async (chunks) => {
        const lines = [];
        const bytes = chunks.map((chunk) => Buffer.from(chunk));
        for await (const group of splitLines(bytes, 5)) lines.push(...group);
        const expected = chunks.join("").match(/.*\n|.+/g) ?? [];
        expect(lines.map((line) => [line.number, line.bytes?.toString()])).to.deep.equal(
          expected
            .map((line) => line.trimEnd())
            .map((line, index) => [index + 1, Buffer.byteLength(line) > 5 ? undefined : line]),
        );
      }),
      { seed: 2 },
    ));
});

describe("chunks with a limit on their lines", () => {
  it("are the same bytes, however they arrive", () => {
    const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "\n") }));
    const property = fc.asyncProperty(
      texts,
      fc.integer({ min: 1, max: 3 }),
      async (given, most) => {
        const chunks = Readable.from(given.map((text) => Buffer.from(text)));
        const cut = [];
        for await (const chunk of limitLines(chunks, most)) cut.push(String(chunk));
        expect(cut.join("")).to.equal(given.join(""));
        for (const text of cut) expect(text.split("\n").length - 1).to.be.at.most(most);
      },
    );
    return fc.assert(property, { seed: 1 });
  });
});
