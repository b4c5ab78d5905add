import { expect } from "chai";
import fc from "fast-check";
import { decodeCursor, encodeCursor } from "../../../src/runtime/feed/cursor.js";
import { migrateDatabase } from "../../../src/store/migrate.js";
import { freshDatabase } from "../../support/postgres.js";
import { until } from "../../support/until.js";
import { insertEvents, labels, openNode, rejection, take } from "./node.js";

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

describe("the feed", () => {
  let url, here, there;
  const tenant = "acme";

  before(async () => {
    await migrateDatabase((url = await freshDatabase()));
    [here, there] = await Promise.all([openNode(url), openNode(url)]);
  });
  after(() => Promise.all([here.close(), there.close()]));

  async function allPages(request) {
    const events = [];
    for (let { after } = request; ; after = events.at(-1).cursor) {
      const page = await here.feed.page({ ...request, after });
      events.push(...page.events);
      if (!page.hasNextPage) return events;
    }
  }

  it("tells a watcher of another process's commit, with no subscriber", async () => {
    const told = new Promise((resolve) => here.feed.watch(() => resolve("told")));
    await there.commit({ label: "watched", tenant: "watched" });
    expect(await told).to.equal("told");
  });

  describe("order", () => {
    it("does not skip a commit that took its id first and became visible last", async () => {
      const stream = here.feed.subscribe({ tenant });
      const slow = await there.database.pool.connect();
      await slow.query("begin");
      await insertEvents(slow, { label: "slow", key: "SLOW" });
      await there.commit("quick");
      const [quick] = await take(stream, 1);
      await slow.query("commit").finally(() => slow.release());

      const page = await there.feed.page({ tenant, after: quick.cursor, first: 10 });
      expect(labels([quick, ...page.events])).to.eql(["quick", "slow"]);
      expect(await take(stream, 1)).to.eql(page.events);
      await stream.return();
    });

    it("waits for a commit that took its id before it wrote anything, however many pass it", async () => {
      // The first id that a sequence gives counts as a write.
      await there.commit("first");
      const after = await here.feed.cursor();
      const sql = async (text) => (await there.database.pool.query(text)).rows;
      const slow = await there.database.pool.connect();
      const gate = await there.database.pool.connect();
      try {
        await gate.query("select pg_advisory_lock(1)");
        const inserting = slow.query(`
          insert into waybill.commits overriding system value
          select id from nextval('waybill.commits_id_seq') id,
            lateral (select pg_advisory_xact_lock(1), id as drawn offset 0) waiting
          returning id`);
        await until(
          async () => (await sql("select from pg_locks where not granted and objid = 1"))[0],
        );
        for (const label of range(5)) {
          await there.commit(label);
          await there.feed.cursor();
        }
        await gate.query("select pg_advisory_unlock(1)");
        const [{ id }] = (await inserting).rows;
        expect(labels(await allPages({ tenant, after, first: 10 }))).to.eql(range(5));
        expect(await sql("select id from waybill.commits where position isnull")).to.eql([]);
        await until(async () => {
          await there.commit("later");
          return (await sql("select settled_id from waybill.feed_head"))[0].settled_id > id;
        });
      } finally {
        for (const client of [slow, gate]) client.release(true);
      }
    });

    it("is the same on every node, with no gap in the positions, while all of them write", async () => {
      const after = await here.feed.cursor();
      const seen = [here, there].map(({ feed }) => take(feed.subscribe({ tenant, after }), 240));
      const write = async (writer) => {
        const key = `W${writer}`;
        for (const label of range(40)) await (writer % 2 ? here : there).commit({ key, label });
      };
      await Promise.all(range(6).map(write));

      const [first, second] = await Promise.all(seen);
      expect(first).to.eql(second);
      expect(first.map((event) => event.position - first[0].position)).to.eql(range(240));
      expect(labels(first.filter((event) => event.caseKey[0] === "W3"))).to.eql(range(40));
    });

    it("writes nothing when there is nothing to sequence", async () => {
      const headRow = async () => {
        await here.feed.cursor();
        return (await here.database.pool.query("select xmin, xmax from waybill.feed_head")).rows;
      };
      await there.feed.cursor();
      expect(await headRow()).to.eql(await headRow());
    });
  });

  describe("pages", () => {
    it("include a commit that nobody has sequenced", async () => {
      const after = await here.feed.cursor();
      await insertEvents(there.database.pool, "a", "b");
      const page = await here.feed.page({ tenant, after, first: 2 });
      expect([labels(page.events), page.hasNextPage]).to.eql([["a", "b"], false]);
    });

    it("apply the caller's condition before they count", async () => {
      const after = await here.feed.cursor();
      await here.commit(
        ...range(9).map((label) => ({ label, key: label % 3 ? "THEIRS" : "OURS" })),
      );
      const condition = (bind) => `c.key = ${bind('["OURS"]')} and e.role is null`;
      const page = await here.feed.page({ tenant, after, first: 2, condition });
      expect([labels(page.events), page.hasNextPage]).to.eql([[0, 3], true]);
    });

    it("are read for many cases at once", async () => {
      const after = await here.feed.cursor();
      await here.commit({ key: "P1", label: 1 }, { key: "P2", label: 2 }, { key: "P1", label: 3 });
      await here.commit({ key: "P1", label: 4 }, { tenant: "other", key: "P2", label: 5 });
      const [one, two] = (await here.feed.page({ tenant, after, first: 2 })).events;
      const read = async (after?) => {
        const caseIds = [one.caseId, two.caseId, 7];
        const pages = await here.feed.casePages({ tenant, caseIds, after, first: 2 });
        return [...pages.values()].map((page) => [...labels(page.events), page.hasNextPage]);
      };
      expect(await read()).to.eql([[1, 3, true], [2, false], [false]]);
      expect(await read(two.cursor)).to.eql([[3, 4, false], [false], [false]]);
    });

    it("are cut short when their events are very large", async () => {
      const after = await here.feed.cursor();
      const stream = here.feed.subscribe({ tenant });
      const streamed = take(stream, 4);
      await here.commit(...range(4).map((label) => ({ label, padding: "x".repeat(5_000_000) })));
      const page = await here.feed.page({ tenant, after, first: 4 });
      expect([labels(page.events), page.hasNextPage]).to.eql([[0, 1], true]);
      expect(labels(await streamed)).to.eql(range(4));
      await stream.return();
    });
  });

  it("gives the same events by page, live and from a cursor, for any filter", async () => {
    const tenants = fc.constantFrom("one", "two");
    const kind = fc.constantFrom("TASK_CHANGED", "RULE_FIRED", "ALERT_RAISED");
    const [type, key] = [fc.constantFrom("A", "B"), fc.constantFrom("K1", "K2")];
    const name = fc.constantFrom("X", "Y", null);
    const event = fc.record({ tenant: tenants, kind, type, key, process: name, role: name });
    const filter = fc.record(
      { kinds: fc.array(kind, { maxLength: 3 }), caseType: type, caseKey: fc.tuple(key) },
      { requiredKeys: [] },
    );
    const sparse = fc.option(name, { freq: 2 });
    const commits = fc.array(fc.array(event, { minLength: 4 }), { minLength: 1, maxLength: 4 });

    const property = fc.asyncProperty(
      commits,
      filter,
      sparse,
      sparse,
      async (given, some, process, role) => {
        const request = { tenant: "one", filter: { ...some, process, role } };
        let count = 0;
        const written = given.map((events) => events.map((it) => ({ ...it, label: count++ })));
        const expected = written
          .flat()
          .filter((it) => it.tenant === "one" && (some.kinds?.includes(it.kind) ?? true))
          .filter(
            (it) =>
              (some.caseType ?? it.type) === it.type && (some.caseKey?.[0] ?? it.key) === it.key,
          )
          .filter((it) => (process ?? it.process) === it.process && (role ?? it.role) === it.role)
          .map((it) => it.label);

        const after = await here.feed.cursor();
        const streams = [here.feed.subscribe(request), there.feed.subscribe({ ...request, after })];
        const live = take(streams[0], expected.length);
        for (const events of written) await here.commit(...events);
        expect(labels(await allPages({ ...request, after, first: 3 }))).to.eql(expected);
        expect(labels(await live)).to.eql(expected);
        expect(labels(await take(streams[1], expected.length))).to.eql(expected);
        for (const stream of streams) {
          const [extra] = await Promise.all([stream.next(), stream.return()]);
          expect(extra.done).to.equal(true);
        }
      },
    );
    await fc.assert(property, { seed: 18, numRuns: 80 });
  });

  describe("subscriptions", () => {
    it("from now have all that commits after the call, though they are read later", async () => {
      await here.commit("before");
      const stream = here.feed.subscribe({ tenant });
      await insertEvents(there.database.pool, "elsewhere");
      await here.commit("here");
      await here.feed.cursor();
      expect(labels(await take(stream, 2))).to.eql(["elsewhere", "here"]);
      await stream.return();
    });

    it("resume on another node in the middle of a commit", async () => {
      const stream = here.feed.subscribe({ tenant });
      await here.commit("a", "b", "c");
      const resumed = there.feed.subscribe({ tenant, after: (await take(stream, 2))[1].cursor });
      await there.commit("d");
      expect(labels(await take(resumed, 2))).to.eql(["c", "d"]);
      await Promise.all([stream.return(), resumed.return()]);
    });

    it("serve one that stopped reading from the table, in small batches, and hold up no other", async () => {
      const batches: number[] = [];
      const admit = (events) => (batches.push(events.length), events);
      const stalled = here.feed.subscribe({ tenant, admit });
      const first = take(stalled, 1);
      const prompt = take(here.feed.subscribe({ tenant }), 6001);
      await here.commit(-1);
      await first;
      for (const commit of range(4))
        await here.commit(...range(1500).map((n) => commit * 1500 + n));

      expect(labels(await prompt)).to.eql([-1, ...range(6000)]);
      expect(batches).to.eql([1]);
      const rest = take(stalled, 6001);
      await here.commit(6000);
      expect(labels(await rest)).to.eql(range(6001));
      expect(Math.max(...batches)).to.equal(500);
      await stalled.return();
    });

    it("each get their own case, when many cases are watched", async () => {
      const keys = range(150).map((index) => `MANY${index}`);
      const streams = keys.map((key) =>
        here.feed.subscribe({ tenant, filter: { caseType: "BOOKING", caseKey: [key] } }),
      );
      const firsts = Promise.all(streams.map((stream) => take(stream, 1)));
      await here.commit(...keys.map((key) => ({ key, label: key })));
      expect(labels((await firsts).flat())).to.eql(keys);
      await Promise.all(streams.map((stream) => stream.return()));
    });

    it("show the access check the case's current scope, and end with its error", async () => {
      const setCustomer = (name) =>
        here.database.pool.query(`update waybill.cases set facts = $1 where key = '["SCOPED"]'`, [
          { customer: name, price: 9 },
        ]);
      await here.commit({ key: "SCOPED" });
      await setCustomer("ann");
      const admit = async (events) => {
        if (labels(events).includes("revoked")) throw new Error("The key was revoked");
        return events.filter((event) => event.scope.customer === "ann");
      };
      const stream = here.feed.subscribe({ tenant, scopeFacts: ["customer"], admit });
      await here.commit("hidden", { key: "SCOPED", label: "seen" });
      const [seen] = await take(stream, 1);
      expect([seen.data.label, seen.scope]).to.eql(["seen", { customer: "ann" }]);

      await here.commit("revoked");
      expect((await rejection(stream.next())).message).to.equal("The key was revoked");
      expect((await stream.next()).done).to.equal(true);
    });

    it("end when the feed closes, whether or not they have begun", async () => {
      const node = await openNode(url);
      const [begun, unread] = range(2).map(() => node.feed.subscribe({ tenant: "quiet" }));
      const pending = begun.next();
      await node.close();
      expect([(await pending).done, (await unread.next()).done]).to.eql([true, true]);
    });
  });

  describe("refuses", () => {
    const codes = async (request) => {
      const asked = [
        here.feed.page({ tenant, first: 1, ...request }),
        here.feed.subscribe({ tenant, ...request }).next(),
      ];
      return (await Promise.all(asked.map(rejection))).map((error) => error.code);
    };

    it("what is not a cursor", async () => {
      const huge = encodeCursor("abc", { position: 1, offset: 2 ** 31 });
      for (const after of ["", "nonsense", "\0", huge, `${await here.feed.cursor()}!`]) {
        expect(await codes({ after })).to.eql(["BAD_USER_INPUT", "BAD_USER_INPUT"]);
      }
    });

    it("a filter that PostgreSQL could not read", async () => {
      const filter = { caseType: "A\0", caseKey: ["K"] };
      expect(await codes({ filter })).to.eql(["BAD_USER_INPUT", "BAD_USER_INPUT"]);
    });

    it("a cursor from beyond the feed's end", async () => {
      const end = decodeCursor(await here.feed.cursor());
      const after = encodeCursor(end.epoch, { position: end.position + 1, offset: 1 });
      expect(await codes({ after })).to.eql(["CURSOR_EXPIRED", "CURSOR_EXPIRED"]);
    });

    it("a cursor of another epoch, and ends the streams of that epoch", async () => {
      const after = await here.feed.cursor();
      const ended = rejection(here.feed.subscribe({ tenant }).next());
      await here.database.pool.query("update waybill.feed_head set epoch = default");
      await here.feed.cursor();
      expect(await codes({ after })).to.eql(["CURSOR_EXPIRED", "CURSOR_EXPIRED"]);
      expect((await ended).code).to.equal("CURSOR_EXPIRED");

      const renewed = there.feed.subscribe({ tenant, after: await here.feed.cursor() });
      const first = take(renewed, 1);
      await here.commit("anew");
      expect(labels(await first)).to.eql(["anew"]);
    });
  });
});
