import { expect } from "chai";
import { ConnectionFailure } from "../../src/store/failures.js";
import { LOAD } from "../../src/store/cases/load-cases.js";
import { lockCase, lockRelease } from "../../src/store/locks.js";
import { inTransaction } from "../../src/store/transaction.js";
import { Refusal } from "../../src/values/refusal.js";
import { until } from "../support/until.js";
import { gate, HANDLERS, job, JOBS, refusalOf, TENANT, useInstallation } from "./installation.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const cutConnection = () => Promise.reject(new ConnectionFailure(new Error("It was cut")));

const WAITING_FOR_A_LOCK =
  "pg_stat_activity where datname = current_database() and wait_event = 'advisory'";

describe("a transition", () => {
  const site = useInstallation();
  const correct = (node, id, total, expectedVersion) =>
    node.engine.execute(TENANT, job(id), {
      kind: "correctFacts",
      facts: { total },
      expectedVersion,
      reason: "a recount",
    });

  describe("in the queue", () => {
    it("keeps each case's order, with many commands in few statements", async () => {
      const node = await site.node();
      const inputs = upTo(1000).map((n) => ({
        message: "Note",
        id: `m${n}`,
        payload: { id: `c${n % 3}`, n },
      }));
      const answers = await node.engine.publishMany(TENANT, inputs);

      expect((await site.facts("c1")).notes).to.deep.equal(upTo(1000).filter((n) => n % 3 === 1));
      expect(answers.slice(0, 4).map((answer) => answer.case.version)).to.deep.equal([1, 1, 1, 2]);
      expect(node.commits).to.be.within(1, 8);
    });

    it("loads and commits many cases to a statement, but no more than 256", async () => {
      const { engine, database } = await site.node();
      const run = database.run.bind(database);
      let loads = 0;
      database.run = (statement, ...rest) => {
        if (statement === LOAD) loads++;
        return run(statement, ...rest);
      };
      const inputs = upTo(600).map((n) => ({ message: "Count", payload: { id: `c${n}`, n } }));
      await (await site.node()).engine.publishMany(TENANT, inputs);
      await engine.publishMany(TENANT, inputs);

      const [{ most }] = await site.sql(`
        select max(cases) as most
        from (select count(distinct case_id) as cases from waybill.events group by commit_id) commits`);
      expect(loads).to.equal(3);
      expect(most).to.be.within(2, 256);
    });

    it("loads only so far ahead of commits that are held up", async () => {
      const inputs = upTo(2000).map((n) => ({ message: "Count", payload: { id: `c${n}`, n } }));
      await (await site.node()).engine.publishMany(TENANT, inputs);
      const held = gate();
      const { engine, database } = await site.node({ pause: () => held });
      const run = database.run.bind(database);
      const seen = { loaded: 0, polls: 0 };
      database.run = async (statement, ...rest) => {
        const rows = await run(statement, ...rest);
        if (statement === LOAD) seen.loaded += rows.length;
        else seen.polls++;
        return rows;
      };
      const published = engine.publishMany(TENANT, inputs);
      // The scheduler's polls show that time has passed in which it could have loaded them all.
      await until(() => seen.loaded >= 512 && seen.polls >= 4);
      const { loaded } = seen;
      held.open();
      await published;
      expect(loaded).to.be.below(1800);
      expect(await site.count("waybill.cases where version = 2")).to.equal(2000);
    });

    it("has one commit in flight for a case, and answers only after it", async () => {
      const node = await site.node();
      const held = gate();
      node.once["before-commit"] = () => held;
      const answered = [];
      const first = node.publish("Note", { id: "a", n: 1 }).then(() => answered.push(1));
      await until(() => !node.once["before-commit"]);
      const second = node.publish("Note", { id: "a", n: 2 }).then(() => answered.push(2));
      await node.publish("Note", { id: "other", n: 0 });
      expect([answered, await site.facts("a")]).to.deep.equal([[], undefined]);

      held.open();
      await Promise.all([first, second]);
      expect((await site.facts("a")).notes).to.deep.equal([1, 2]);
    });

    it("refuses one message of a batch and goes on with the others", async () => {
      const { engine } = await site.node();
      const inputs = [1, "two", 3].map((n) => ({ message: "Note", payload: { id: "a", n } }));
      const answers = await engine.publishMany(TENANT, inputs);
      expect(answers.map(({ code }) => code)).to.deep.equal([
        undefined,
        "BAD_USER_INPUT",
        undefined,
      ]);
      expect((await site.facts("a")).notes).to.deep.equal([1, 3]);
    });

    it("refuses a tenant past its bound, by the limit's name, and still serves another", async () => {
      await site.deploy(JOBS, "other");
      const node = await site.node({ limits: { queueBytes: 100_000 } });
      const held = gate();
      node.once["before-commit"] = () => held;
      const inputs = upTo(100).map((n) => ({ message: "Note", payload: { id: "a", n } }));
      const flood = node.engine.publishMany(TENANT, inputs);
      await until(() => !node.once["before-commit"]);
      await node.publish("Note", { id: "a", n: 7 }, "m", "other");
      held.open();

      const refused = (await flood).filter((answer) => answer instanceof Refusal);
      expect(refused[0]).to.include({ code: "UNAVAILABLE" });
      expect(refused[0].message).to.contain("WAYBILL_LIMIT_QUEUE_BYTES");
      expect((await site.facts("a")).notes).to.deep.equal(upTo(100 - refused.length));
      await node.publish("Note", { id: "a", n: 0 });
    });

    it("asks the caller's guard about the case as it is now", async () => {
      const [one, two] = await Promise.all([site.node(), site.node()]);
      await one.publish("Count", { id: "a", n: 1 });
      await two.publish("Count", { id: "a", n: 1 });
      const guard = ({ facts }) => {
        if (facts.total > 1) throw new Refusal("FORBIDDEN", "Not yours");
      };
      const input = { message: "Count", payload: { id: "a", n: 1 } };
      expect((await refusalOf(one.engine.publish(TENANT, input, { guard }))).code).to.equal(
        "FORBIDDEN",
      );
      expect((await site.facts("a")).total).to.equal(2);
    });

    it("refuses text that PostgreSQL cannot store", async () => {
      const node = await site.node();
      const command = { kind: "resolveAlert", alertId: 1, reason: "a\0b" };
      const refusals = await Promise.all([
        refusalOf(node.engine.execute(TENANT, job("a"), command)),
        refusalOf(node.publish("Note", { id: "a", n: 1 }, "m\0")),
        refusalOf(node.publish("Note", { id: "\ud800", n: 1 })),
      ]);
      expect(refusals.map(({ code }) => code)).to.deep.equal(Array(3).fill("BAD_USER_INPUT"));
    });
  });

  describe("with a repeated message", () => {
    it("gives the first answer: at once, elsewhere, and after the instance has ended", async () => {
      const [one, two] = await Promise.all([site.node({ handlers: HANDLERS }), site.node()]);
      const send = (node) => node.publish("Run", { id: "a" }, "m1");
      const early = await Promise.all([one, two, one, two].map(send));
      await site.completed();
      const answers = [...early, await send(one), await send(two)];

      expect(answers.filter(({ duplicate }) => !duplicate)).to.have.length(1);
      expect(
        new Set(answers.map(({ dispatch }) => `${dispatch.id} ${dispatch.kind}`)).size,
      ).to.equal(1);
      expect((await site.facts("a")).total).to.equal(1);
    });

    it("writes nothing for repeats, and refuses other content under the id", async () => {
      const node = await site.node();
      const inputs = upTo(600).map((n) => ({
        message: "Count",
        id: `m${n}`,
        payload: { id: "a", n },
      }));
      await node.engine.publishMany(TENANT, inputs);
      const { commits } = node;
      const again = await node.engine.publishMany(TENANT, inputs);
      expect(again.filter(({ duplicate }) => duplicate)).to.have.length(600);
      expect(node.commits).to.equal(commits);
      expect((await refusalOf(node.publish("Count", { id: "a", n: 0 }, "m1"))).code).to.equal(
        "CONFLICT",
      );
    });

    it("keeps apart tenants that use the same names, keys and ids", async () => {
      await site.deploy(JOBS, "other");
      const node = await site.node();
      await Promise.all([
        node.publish("Count", { id: "a", n: 1 }, "m1"),
        node.publish("Count", { id: "a", n: 2 }, "m1", "other"),
      ]);
      expect((await site.facts("a")).total).to.equal(1);
      expect((await site.facts("a", "other")).total).to.equal(2);
    });
  });

  describe("from a stale cache", () => {
    it("does not trust a refusal until the state is confirmed", async () => {
      const [one, two] = await Promise.all([site.node(), site.node()]);
      await one.publish("Count", { id: "a", n: 1 });
      await two.publish("Count", { id: "a", n: 1 });
      await correct(one, "a", 9, 2);
      expect((await site.facts("a")).total).to.equal(9);
    });

    it("reads the difference, with the rows that have ended", async () => {
      const [one, two] = await Promise.all([site.node(), site.node()]);
      await one.publish("Await", { id: "a", patience: "PT1H" });
      expect((await two.publish("Reply", { id: "a" })).dispatch.kind).to.equal("ATTACH");
      expect((await one.publish("Reply", { id: "a" })).dispatch.kind).to.equal("IGNORE");
      expect((await site.facts("a")).total).to.equal(1);
    });

    for (const later of [1, 2]) {
      it(`tells its state from another of ${later === 1 ? "the same" : "a later"} version`, async () => {
        const [one, two] = await Promise.all([site.node(), site.node()]);
        await one.publish("Note", { id: "a", n: 1 });
        await site.sql("create table kept as select * from waybill.cases");
        await one.publish("Await", { id: "a", patience: "PT1H" });
        // A failover loses the last commit.
        await site.sql(`
          delete from waybill.cases; insert into waybill.cases select * from kept; drop table kept;
          ${["events", "dispatches", "processes", "workflows", "frames", "tasks"]
            .map((table) => `delete from waybill.${table} where version = 2;`)
            .join("")}`);
        for (const n of upTo(later)) await two.publish("Count", { id: "a", n });

        expect((await one.publish("Reply", { id: "a" })).dispatch.kind).to.equal("IGNORE");
      });
    }

    it("works with a cache too small for any case, and with no prepared statements", async () => {
      const options = { handlers: HANDLERS, limits: { cacheBytes: 2 }, preparedStatements: false };
      const node = await site.node(options);
      await Promise.all(upTo(10).map((n) => node.publish("Spread", { id: `c${n}`, width: 4 })));
      await site.completed(10);
      expect((await site.facts("c7")).total).to.equal(10);
      const { rows } = await node.database.writePool.query(
        "select name from pg_prepared_statements union all select name from pg_settings where name like 'enable%' and source <> 'default'",
      );
      expect(rows).to.deep.equal([]);
    });
  });

  describe("in a race", () => {
    it("loses no update when three processes feed one case", async () => {
      const nodes = await Promise.all(upTo(3).map(() => site.node()));
      await Promise.all(
        nodes.map(async (node, index) => {
          for (const n of upTo(40)) await node.publish("Note", { id: "a", n: index * 100 + n });
        }),
      );
      const { notes } = await site.facts("a");
      for (const index of [0, 1, 2]) {
        const own = notes.filter((n) => Math.floor(n / 100) === index);
        expect(own).to.deep.equal(upTo(40).map((n) => index * 100 + n));
      }
    });

    it("waits for a locked case without holding up the rest of its batch", async () => {
      const node = await site.node();
      const blocked = [];
      await inTransaction(site.database.pool, async (client) => {
        await lockCase(client, TENANT, job("a"));
        blocked.push(node.publish("Count", { id: "a", n: 1 }));
        await node.publish("Count", { id: "b", n: 1 });
        await until(() => site.count(WAITING_FOR_A_LOCK));
        expect(await site.facts("a")).to.equal(undefined);
      });
      await blocked[0];
      expect((await site.facts("a")).total).to.equal(1);
    });

    it("is not blocked for long by a process that froze while it held the lock", async () => {
      const [frozen, other] = await Promise.all([site.node(), site.node()]);
      const thaw = gate();
      frozen.once["after-commit"] = cutConnection;
      frozen.once.locked = () => thaw;
      const first = frozen.publish("Note", { id: "a", n: 1 }, "m1").catch((error) => error);
      await until(() => !frozen.once.locked);
      await other.publish("Note", { id: "a", n: 2 });
      thaw.open();
      await first;
      expect((await site.facts("a")).notes).to.deep.equal([1, 2]);
    });

    it("dispatches again under a release that was deployed after it was decided", async () => {
      const node = await site.node();
      const doubled = JOBS.replaceAll("case.total += m.n", "case.total += m.n * 2");
      node.once["before-commit"] = () => site.deploy(doubled);
      const { dispatch } = await node.publish("Count", { id: "a", n: 5 });
      expect(dispatch.detail.decisions[0].release).to.equal(2);
      expect((await site.facts("a")).total).to.equal(10);
    });

    it("waits for a deploy that is under way, while another tenant goes on", async () => {
      await site.deploy(JOBS, "other");
      const node = await site.node();
      const blocked = [];
      await inTransaction(site.database.pool, async (client) => {
        await lockRelease(client, TENANT);
        blocked.push(node.publish("Count", { id: "a", n: 1 }));
        await node.publish("Count", { id: "a", n: 1 }, "m", "other");
        expect(await site.facts("a")).to.equal(undefined);
      });
      await blocked[0];
    });

    it("takes a message, in its order, that only a release it has not seen knows", async () => {
      const node = await site.node();
      await node.publish("Note", { id: "a", n: 1 });
      await site.deploy(JOBS.replace("message Note for JOB {", "message Note for JOB { by: Text?"));
      await Promise.all([
        node.publish("Note", { id: "a", n: 2, by: "me" }),
        node.publish("Note", { id: "a", n: 3 }),
      ]);
      expect((await site.facts("a")).notes).to.deep.equal([1, 2, 3]);
    });
  });

  describe("that fails", () => {
    it("harms no other case, nor the other commands of its own", async () => {
      const node = await site.node();
      await site.sql(
        "alter table waybill.dispatches add constraint poison check (message_id <> 'bad')",
      );
      const outcomes = await Promise.allSettled([
        ...upTo(8).map((n) => node.publish("Note", { id: `c${n}`, n: 1 })),
        node.publish("Note", { id: "c3", n: 2 }, "bad"),
        node.publish("Note", { id: "c3", n: 3 }),
      ]);
      await site.sql("alter table waybill.dispatches drop constraint poison");

      const failed = outcomes.flatMap(({ status }, index) =>
        status === "rejected" ? [index] : [],
      );
      expect(failed).to.deep.equal([8]);
      expect((await site.facts("c3")).notes).to.deep.equal([1, 3]);
    });

    for (const point of ["before-commit", "after-commit"]) {
      it(`applies once when the connection is cut at ${point}`, async () => {
        const runs = [];
        const node = await site.node({ handlers: { ...HANDLERS, Work: ({ n }) => runs.push(n) } });
        const other = await site.node();
        node.once[point] = async () => {
          await other.publish("Count", { id: "a", n: 10 });
          await cutConnection();
        };
        expect((await node.publish("Run", { id: "a" })).duplicate).to.equal(false);
        await site.completed();

        expect([runs, (await site.facts("a")).total]).to.deep.equal([[1], 11]);
        expect(await site.executions("first")).to.deep.equal(["SUCCEEDED"]);
      });
    }

    it("looks into a batch of writes in doubt together", async () => {
      const node = await site.node();
      node.once["before-commit"] = cutConnection;
      await Promise.all(upTo(12).map((n) => node.publish("Count", { id: `c${n}`, n: 1 })));
      expect(await site.count(`waybill.cases where facts -> 'total' = '1'`)).to.equal(12);
      expect(node.commits).to.be.below(6);
    });

    it("waits for the lock of a write in doubt, whose statement may still be running", async () => {
      const node = await site.node();
      const answers = [];
      await inTransaction(site.database.pool, async (client) => {
        node.once["after-commit"] = () => lockCase(client, TENANT, job("a")).then(cutConnection);
        answers.push(node.publish("Count", { id: "a", n: 1 }));
        await until(() => site.count(WAITING_FOR_A_LOCK));
      });
      expect(await answers[0]).to.include({ duplicate: false });
    });

    it("does not refuse a command for its own commit, which was in doubt", async () => {
      const node = await site.node();
      await node.publish("Count", { id: "a", n: 1 });
      node.once["after-commit"] = cutConnection;
      expect((await correct(node, "a", 5, 1)).case).to.include({ version: 2 });
    });
  });
});
