import { deepStrictEqual, strictEqual } from "node:assert";
import { until } from "../../test/support/until.js";
import type { Unchecked } from "../../test/support/unchecked.js";
import { lineOf } from "./pack/waybill.config.mjs";

/** Gives the answer's one root field. Each of these goes to a different process. */
export type Ask = (query: string, variables?: object) => Promise<Unchecked>;

/** Does `size` pieces of work on the new case `id`, and checks what has come of them. */
type Shape = (asks: readonly Ask[], id: string, size: number) => Promise<void>;

const PUBLISH = "mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }";
const FACTS = `query ($id: String!) { case(type: "MANIFEST", key: [$id]) { facts } }`;
const ENDED = `query ($id: String!) {
  events(filter: { caseType: "MANIFEST", caseKey: [$id], kinds: [WORKFLOW_COMPLETED] }) { nodes { kind } }
}`;
const NEXT_REVIEW = "{ reviews(first: 1) { nodes { id version } } }";
const APPROVE = `mutation ($id: ID!, $version: Int!) {
  decideReview(input: { id: $id, expectedVersion: $version, decision: APPROVE }) { decision }
}`;

const COMMENT = `mutation ($id: String!, $text: String!) {
  addComment(type: "MANIFEST", key: [$id], text: $text) { text }
}`;

const publish = (ask: Ask, message: string, payload: object) =>
  ask(PUBLISH, { input: { message, payload } });

const linesOf = (id: string, size: number) =>
  Array.from({ length: size }, (_, index) => lineOf({ id, n: index + 1 }));

async function open(ask: Ask, id: string, lines: object[] = []) {
  await publish(ask, "Opened", { id });
  for (let start = 0; start < lines.length; start += 2000) {
    await publish(ask, "Added", { id, lines: lines.slice(start, start + 2000) });
  }
}

async function publishNumbers(ask: Ask, message: string, id: string, size: number) {
  for (let n = size; n > 0; n--) await publish(ask, message, { id, n });
}

const counted = (ask: Ask, id: string, size: number) =>
  until(async () => (await ask(FACTS, { id })).facts.count === size, 600_000);

const appendEach: Shape = async (asks, id, size) => {
  const lines = linesOf(id, size);
  await open(asks[0], id);
  for (const [index, line] of lines.entries()) {
    await publish(asks[index % asks.length], "Added", { id, lines: [line] });
  }
  deepStrictEqual((await asks[0](FACTS, { id })).facts.lines, lines);
};

/** Each message ends one of the `until` steps. */
const watchFor =
  (test: string): Shape =>
  async ([ask], id, size) => {
    await open(ask, id);
    await publish(ask, "Watched", { id, width: size, test });
    for (let n = 1; n <= size; n++) {
      if (test === "item") await publish(ask, "Added", { id, lines: [lineOf({ id, n })] });
      else if (test === "level") await publish(ask, "Raised", { id });
      else await publish(ask, "Seen", { id, n });
    }
    await counted(ask, id, size);
  };

/** `share` is how large a shape is, beside the others. */
export const SHAPES: Record<string, { share: number; run: Shape }> = {
  "an item a message": { share: 1, run: ([ask], id, size) => appendEach([ask], id, size) },
  "the same, through two processes": { share: 1, run: appendEach },
  "an item in each branch": {
    share: 1,
    async run([ask], id, size) {
      await open(ask, id);
      await publish(ask, "Spread", { id, width: size });
      await until(async () => (await ask(ENDED, { id })).nodes.length > 0, 600_000);
      const numbers = (lines) => new Set(lines.map(({ no }) => no));
      const { lines } = (await ask(FACTS, { id })).facts;
      deepStrictEqual([lines.length, numbers(lines)], [size, numbers(linesOf(id, size))]);
    },
  },
  "a count beside a long list": {
    share: 1,
    async run([ask], id, size) {
      await open(ask, id, linesOf(id, size));
      for (let count = 0; count < size / 4; count++) await publish(ask, "Counted", { id });
      strictEqual((await ask(FACTS, { id })).facts.count, Math.ceil(size / 4));
    },
  },
  "every tenth item changed": {
    share: 1,
    async run([ask], id, size) {
      const lines = linesOf(id, size);
      await open(ask, id, lines);
      for (const line of lines.filter((_, index) => index % 10 === 0)) {
        await publish(ask, "Weighed", { id, no: line.no, kilos: ++line.kilos });
      }
      deepStrictEqual((await ask(FACTS, { id })).facts.lines, lines);
    },
  },
  "an item a message, in a record": {
    share: 0.5,
    async run([ask], id, size) {
      const lines = linesOf(id, size);
      await open(ask, id);
      for (const line of lines) await publish(ask, "Annexed", { id, line });
      deepStrictEqual((await ask(FACTS, { id })).facts.annex.lines, lines);
    },
  },
  "an item a message, in an item of a list in a record": {
    share: 0.5,
    async run([ask], id, size) {
      const annexes = ["a", "b", "c"].map((title) => ({ title, lines: [] as object[] }));
      const folder = { cover: { title: "cover", lines: linesOf(`${id}C`, size) }, annexes };
      await open(ask, id);
      await publish(ask, "Filed", { id, folder });
      for (const [index, line] of linesOf(id, size).entries()) {
        const { title, lines } = annexes[index % annexes.length];
        lines.push(line);
        await publish(ask, "Inserted", { id, title, line });
      }
      deepStrictEqual((await ask(FACTS, { id })).facts.folder, folder);
    },
  },
  "a title beside a long list, in a record": {
    share: 0.5,
    async run([ask], id, size) {
      const lines = linesOf(id, size);
      await open(ask, id);
      for (const line of lines) {
        await publish(ask, "Annexed", { id, line });
        await publish(ask, "Retitled", { id, title: line.no });
      }
      deepStrictEqual((await ask(FACTS, { id })).facts.annex, { title: lines.at(-1)!.no, lines });
    },
  },
  "messages that are attached to a review": {
    share: 0.25,
    async run([ask], id, size) {
      await open(ask, id);
      await publish(ask, "Gathered", { id });
      for (const line of linesOf(id, size)) await publish(ask, "Noted", { id, line });
      const review = (await ask(NEXT_REVIEW)).nodes[0];
      strictEqual(review.version, size + 1);
      await ask(APPROVE, review);
    },
  },
  "an `until` for each number in a list": { share: 0.5, run: watchFor("member") },
  "an `until` for each record in a list": { share: 0.5, run: watchFor("item") },
  "an `until` for each level of a count": { share: 0.5, run: watchFor("level") },
  "waits that are answered one by one": {
    share: 0.5,
    async run([ask], id, size) {
      await open(ask, id);
      await publish(ask, "Expected", { id, width: size });
      await publishNumbers(ask, "Scanned", id, size);
      await counted(ask, id, size);
    },
  },
  "kept messages, and then a workflow for each": {
    share: 0.25,
    async run([ask], id, size) {
      await open(ask, id);
      await publishNumbers(ask, "Scanned", id, size);
      await publishNumbers(ask, "Followed", id, size);
      await counted(ask, id, size);
    },
  },
  "open workflows, and then a message for each": {
    share: 0.25,
    async run([ask], id, size) {
      await open(ask, id);
      await publishNumbers(ask, "Followed", id, size);
      await publishNumbers(ask, "Scanned", id, size);
      await counted(ask, id, size);
    },
  },
  "timers that fire one by one": {
    share: 0.5,
    async run([ask], id, size) {
      await open(ask, id);
      await publish(ask, "Timed", { id, width: size });
      await counted(ask, id, size);
    },
  },
  "branches in turn, each with a result": {
    share: 0.5,
    async run([ask], id, size) {
      await open(ask, id);
      await publish(ask, "Repeated", { id, width: size });
      await counted(ask, id, size);
    },
  },
  comments: {
    share: 0.5,
    async run([ask], id, size) {
      await open(ask, id);
      for (const { text } of linesOf(id, size)) {
        deepStrictEqual(await ask(COMMENT, { id, text }), { text });
      }
    },
  },
  "reviews that each set a fact": {
    share: 0.1,
    async run([ask], id, size) {
      await open(ask, id);
      await publish(ask, "Doubted", { id, width: size });
      for (let count = 0; count < size; count++) {
        await ask(APPROVE, await until(async () => (await ask(NEXT_REVIEW)).nodes[0]));
      }
      strictEqual((await ask(FACTS, { id })).facts.count, size);
    },
  },
};
