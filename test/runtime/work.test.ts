import { expect } from "chai";
import { tidyJobs } from "../../src/store/work/jobs.js";
import { until } from "../support/until.js";
import { gate, HANDLERS, job, JOBS, refusalOf, TENANT, useInstallation } from "./installation.js";

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** A handler that waits until it is opened, and keeps the contexts of its calls. */
function slowHandler() {
  const held = gate();
  const tasks = [];
  const handler = ({ n }, task) => {
    tasks.push(task);
    return held.then(() => n);
  };
  return Object.assign(handler, { tasks, open: held.open });
}

describe("background work", () => {
  const site = useInstallation();
  const jobs = () => site.count("graphile_worker.jobs");
  const cancel = async (node) => {
    const [{ id }] = await site.sql("select id from waybill.processes");
    const command = { kind: "cancelProcess", processId: id, force: false, reason: "no need" };
    await node.engine.execute(TENANT, job("a"), command);
  };

  describe("jobs", () => {
    it("are not needed by a worker for what its own commits make ready", async () => {
      const node = await site.node({ handlers: HANDLERS });
      await node.publish("Run", { id: "a" });
      await site.completed();
      expect([node.commits, await jobs()]).to.deep.equal([3, 0]);
    });

    it("are written with each commit that leaves work ready, and are harmless twice", async () => {
      const api = await site.node();
      await api.publish("Run", { id: "a" });
      await api.publish("Count", { id: "a", n: 10 });
      expect(await jobs()).to.equal(2);
      await Promise.all(upTo(2).map(() => site.node({ handlers: HANDLERS })));
      await site.completed();
      await until(async () => (await jobs()) === 0);
      expect((await site.facts("a")).total).to.equal(11);
      expect(await site.executions("first")).to.deep.equal(["SUCCEEDED"]);
    });

    it("may be lost, since the case has a wake_at", async () => {
      await site.node({ handlers: HANDLERS });
      await site.sql(`
        create function lose() returns trigger language plpgsql as 'begin return null; end';
        create trigger lose before insert on graphile_worker._private_jobs for each row execute function lose()`);
      const api = await site.node();
      await api.publish("Run", { id: "a" });
      await site.sql("drop function lose cascade");
      expect(await jobs()).to.equal(0);
      await site.completed();
    });

    it("pass a case between workers that each have one of its handlers", async () => {
      const one = await site.node({ handlers: { Work: HANDLERS.Work } });
      await site.node({ handlers: { Finish: HANDLERS.Finish } });
      await one.publish("Run", { id: "a" });
      await site.completed(1, 4000);
      expect(await site.count("waybill.alerts")).to.equal(0);
    });

    it("spread a wide each over the workers, whose join fires once", async () => {
      const handlers = upTo(3).map(slowHandler);
      for (const Work of handlers) await site.node({ handlers: { Work }, concurrency: 50 });
      const api = await site.node();
      await api.publish("Spread", { id: "a", width: 150 });
      await until(() => handlers.every(({ tasks }) => tasks.length > 0));
      for (const handler of handlers) handler.open();
      await site.completed();
      expect((await site.facts("a")).total).to.equal((150 * 151) / 2);
      expect(handlers.flatMap(({ tasks }) => tasks)).to.have.length(150);
    });

    it("keep the queue's sequence from running out", async () => {
      await site.sql(`select setval('graphile_worker.tasks_id_seq', ${2 ** 31 - 1})`);
      await tidyJobs(site.database);
      await (await site.node()).publish("Run", { id: "a" });
      expect(await jobs()).to.equal(1);
    });
  });

  describe("slots", () => {
    it("let hundreds of slow handlers run at once by default", async () => {
      const Work = slowHandler();
      const node = await site.node({ handlers: { ...HANDLERS, Work } });
      await Promise.all(upTo(500).map((n) => node.publish("Run", { id: `c${n}` })));
      await until(() => Work.tasks.length === 500);
      Work.open();
      await site.completed(500);
    });

    it("are not all taken by one tenant, and go to the cases that wait", async () => {
      await site.deploy(JOBS, "other");
      const slow = slowHandler();
      const Work = (input, task) => (task.tenant === TENANT ? slow(input, task) : 1);
      const node = await site.node({ handlers: { ...HANDLERS, Work }, concurrency: 10 });
      await Promise.all(upTo(40).map((n) => node.publish("Run", { id: `c${n}` })));
      await node.publish("Run", { id: "a" }, "m", "other");
      await site.completed(1, 4000);
      expect(slow.tasks).to.have.length(8);
      slow.open();
      await site.completed(41, 4000);
    });

    it("keep a skill's concurrency over all workers", async () => {
      let [running, most] = [0, 0];
      const full = gate();
      const Scarce = async ({ n }) => {
        most = Math.max(most, ++running);
        if (running === 3) setTimeout(() => full.open(), 100);
        await full;
        await new Promise((resolve) => setTimeout(resolve, 3));
        running--;
        return n;
      };
      const nodes = await Promise.all(upTo(3).map(() => site.node({ handlers: { Scarce } })));
      await Promise.all(
        upTo(9).map((n) => nodes[n % 3].publish("Ration", { id: `c${n}`, width: 5 })),
      );
      await site.completed(9, 4500);
      expect(most).to.equal(3);
    });
  });

  describe("a task that no worker serves", () => {
    it("raises one alert, and runs when a worker appears", async () => {
      const node = await site.node({ handlers: { Work: HANDLERS.Work } });
      await node.publish("Run", { id: "a" });
      await until(() => site.count("waybill.alerts where live"));
      await node.publish("Count", { id: "a", n: 1 });
      await site.node({ handlers: HANDLERS });
      await site.completed(1);
      expect(await site.sql("select live from waybill.alerts")).to.deep.equal([{ live: false }]);
    });

    it("raises it too when the last worker has died", async () => {
      (await site.node({ handlers: HANDLERS })).kill();
      await site.sql("update waybill.workers set heartbeat_at = now() - interval '1 minute'");
      await (await site.node()).publish("Run", { id: "a" });
      await until(() => site.count("waybill.alerts where live"));
    });

    it("runs when the configuration gains its handler", async () => {
      const node = await site.node({ handlers: {} });
      await node.publish("Run", { id: "a" });
      await until(() => site.count("waybill.alerts where live"));
      node.engine.config = { handlers: HANDLERS };
      await site.completed(1);
    });
  });

  describe("timers", () => {
    it("fire on a worker, never early, when another process set them", async () => {
      await site.node({ handlers: HANDLERS });
      await (await site.node()).publish("Await", { id: "a", patience: "PT0.3S" });
      await site.completed();
      const [{ took }] = await site.sql(
        "select ended_at - started_at as took from waybill.processes",
      );
      expect(took).to.be.at.least(300);
      expect((await site.facts("a")).total).to.equal(100);
    });

    it("fire before a later command, though no worker has woken the case", async () => {
      const api = await site.node();
      await api.publish("Await", { id: "a", patience: "PT0.05S" });
      await until(jobs);
      expect((await api.publish("Reply", { id: "a" })).dispatch.kind).to.equal("IGNORE");
      expect((await site.facts("a")).total).to.equal(100);
    });

    it("or the replies that race them win, but never both", async () => {
      const [worker, api] = await Promise.all([site.node({ handlers: HANDLERS }), site.node()]);
      const races = upTo(60).map(async (n) => {
        await worker.publish("Await", { id: `c${n}`, patience: "PT0.1S" });
        await new Promise((resolve) => setTimeout(resolve, n * 2));
        const { dispatch } = await api.publish("Reply", { id: `c${n}` });
        expect((await site.facts(`c${n}`)).total).to.equal(dispatch.kind === "ATTACH" ? 1 : 100);
      });
      await Promise.all(races);
    });

    it("are set right again after a wake that came early", async () => {
      const node = await site.node({ handlers: HANDLERS });
      await node.publish("Await", { id: "a", patience: "PT1H" });
      const stored = "select wake_at, version, stamp from waybill.cases";
      const [armed] = await site.sql(stored);
      await site.sql("update waybill.cases set wake_at = 1");
      await until(async () => (await site.sql(stored))[0].wake_at === armed.wake_at);
      expect(await site.sql(stored)).to.deep.equal([armed]);
    });

    it("are not held up by a due case that is locked", async () => {
      await site.node({ handlers: HANDLERS });
      const api = await site.node();
      for (const id of ["a", "b"]) await api.publish("Await", { id, patience: "PT0.3S" });
      const client = await site.database.pool.connect();
      await client.query(`begin; select from waybill.cases where key = '["a"]' for update`);
      await site.completed(1).finally(() => client.release(true));
      await site.completed(2);
    });
  });

  describe("an attempt", () => {
    it("gets its tools and the case's last messages", async () => {
      let seen;
      const Work = (_, task) => {
        seen = task.messages.map(({ message, payload }) => [message, payload.n]);
        return task.call("lookUp", { n: 20 });
      };
      const node = await site.node({
        handlers: { ...HANDLERS, Work },
        tools: { lookUp: ({ n }) => n + 1 },
      });
      for (const n of [1, 2]) await node.publish("Note", { id: "a", n });
      await node.publish("Run", { id: "a" });
      await site.completed();
      expect(seen).to.deep.equal([
        ["Note", 2],
        ["Run", undefined],
      ]);
      expect((await site.facts("a")).total).to.equal(21);
    });

    it("is tried again after a failure whose text PostgreSQL could not store", async () => {
      const Work = () => Promise.reject(new Error("bad \0 \ud800 bytes"));
      await (await site.node({ handlers: { Work } })).publish("Run", { id: "a" });
      await until(() => site.count("waybill.tasks where held"));
      expect(await site.executions("first")).to.deep.equal(["FAILED", "FAILED", "FAILED"]);
    });

    it("fails if its result cannot be stored", async () => {
      await site.sql(
        "alter table waybill.tasks add constraint poison check (result::text <> '13')",
      );
      const Work = (_, { attempt }) => 12 + attempt;
      await (await site.node({ handlers: { ...HANDLERS, Work } })).publish("Run", { id: "a" });
      await site
        .completed()
        .finally(() => site.sql("alter table waybill.tasks drop constraint poison"));
      expect(await site.executions("first")).to.deep.equal(["FAILED", "SUCCEEDED"]);
      expect(site.errors.splice(0).map(({ constraint }) => constraint)).to.deep.equal(["poison"]);
    });

    for (const where of ["its own process", "another process"]) {
      it(`is aborted when ${where} cancels it`, async () => {
        const Work = slowHandler();
        const worker = await site.node({ handlers: { Work }, silenceMs: 2000 });
        await worker.publish("Run", { id: "a" });
        await cancel(where === "another process" ? await site.node() : worker);
        await until(() => Work.tasks[0].signal.aborted);
        expect(await site.executions("first")).to.deep.equal(["CANCELLED"]);
      });
    }

    it("runs again elsewhere when its worker dies", async () => {
      const dying = await site.node({ handlers: { Work: slowHandler() } });
      await dying.publish("Run", { id: "a" });
      dying.kill();
      await site.node({ handlers: HANDLERS, silenceMs: 1000 });
      await site.completed();
      expect(await site.executions("first")).to.deep.equal(["LOST", "SUCCEEDED"]);
      expect(await site.count("waybill.workers")).to.equal(1);
    });

    it("is taken sooner from a worker whose session has ended than from a silent one @long", async () => {
      for (const id of ["dead", "silent"]) {
        const node = await site.node({ handlers: { Work: slowHandler() }, silenceMs: 600_000 });
        await node.publish("Run", { id });
      }
      const [dead] = await site.sql("select id from waybill.workers order by offer ->> 'since'");
      await site.sql("update waybill.workers set session_pid = 0 where id = $1", [dead.id]);
      await site.sql("update waybill.workers set heartbeat_at = now() - interval '1 s'");
      await site.node({ handlers: HANDLERS, silenceMs: 5000 });
      const left = await until(async () => {
        const workers = await site.sql("select id from waybill.workers");
        return workers.length < 3 && workers;
      });
      expect(left).to.have.length(2).and.not.to.deep.include(dead);
    });

    it("is not taken from a silent worker by one that has only just started", async () => {
      const slow = await site.node({ handlers: { Work: slowHandler() }, silenceMs: 600_000 });
      await slow.publish("Run", { id: "a" });
      await site.sql("update waybill.workers set heartbeat_at = now() - interval '1 hour'");
      const startedAt = Date.now();
      await site.node({ handlers: HANDLERS, silenceMs: 1000 });
      await site.completed();
      expect(Date.now() - startedAt).to.be.at.least(400);
    });

    it("cannot commit its result once it has been given to another", async () => {
      const Work = slowHandler();
      const frozen = await site.node({ handlers: { ...HANDLERS, Work }, silenceMs: 600_000 });
      await frozen.publish("Run", { id: "a" });
      await site.node({ handlers: { ...HANDLERS, Work: () => 7 }, silenceMs: 1000 });
      await site.completed();
      Work.open();
      await frozen.publish("Count", { id: "a", n: 10 });
      await frozen.engine.stop();
      expect((await site.facts("a")).total).to.equal(17);
      expect(await site.executions("first")).to.deep.equal(["LOST", "SUCCEEDED"]);
    });

    it("is given up by a worker that finds itself reaped, which takes a new id", async () => {
      const slow = slowHandler();
      const Work = (input, task) => (task.attempt === 1 ? slow(input, task) : 1);
      const node = await site.node({ handlers: { ...HANDLERS, Work }, silenceMs: 1000 });
      await node.publish("Run", { id: "a" });
      const [{ id }] = await site.sql("delete from waybill.workers returning id");
      await site.completed();
      expect(slow.tasks[0].signal.aborted).to.equal(true);
      const workers = await site.sql("select id from waybill.workers");
      expect(workers).to.have.length(1).and.not.deep.include({ id });
    });
  });

  describe("a worker that stops", () => {
    it("lets its attempts finish, and leaves what follows to the others", async () => {
      const Work = slowHandler();
      const node = await site.node({ handlers: { ...HANDLERS, Work }, drainMs: 20_000 });
      await node.publish("Run", { id: "a" });
      const stopped = node.engine.stop();
      expect((await refusalOf(node.publish("Run", { id: "b" }))).code).to.equal("UNAVAILABLE");
      Work.open();
      await stopped;
      expect(await site.executions("first")).to.deep.equal(["SUCCEEDED"]);
      expect([await site.count("waybill.workers"), await jobs()]).to.deep.equal([0, 1]);
    });

    it("gives up those that take too long, which does not count against them", async () => {
      const node = await site.node({ handlers: { Work: slowHandler() } });
      await node.publish("Run", { id: "a" });
      await node.engine.stop();
      await site.node({ handlers: { ...HANDLERS, Work: (_, { attempt }) => attempt } });
      await site.completed(1, 4000);
      expect(await site.executions("first")).to.deep.equal(["CANCELLED", "SUCCEEDED"]);
    });
  });

  describe("a publish from a rule", () => {
    it("arrives in order, and once though its process dies before it knows", async () => {
      const dying = await site.node();
      const frozen = gate();
      dying.once["after-commit"] = () => {
        dying.once["after-commit"] = () => frozen;
      };
      await dying.publish("Forward", { id: "a", to: "b", count: 700 });
      await until(() => site.facts("b"));
      dying.kill();
      frozen.open();
      await site.sql("update waybill.cases set wake_at = 1 where wake_at notnull");
      await Promise.all(upTo(2).map(() => site.node({ handlers: HANDLERS })));
      await until(async () => (await site.facts("b")).notes.length >= 700);
      expect((await site.facts("b")).notes).to.deep.equal(upTo(700));
    });

    it("may go to its own case", async () => {
      await (await site.node()).publish("Forward", { id: "a", to: "a", count: 3 });
      await until(async () => (await site.facts("a")).notes.length === 3);
      expect((await site.facts("a")).notes).to.deep.equal([1, 2, 3]);
    });
  });
});
