import { readFile } from "node:fs/promises";
import { expect } from "chai";
import { ConnectionPool } from "../../src/store/connection-pool.js";
import { isTransient, wasRolledBack } from "../../src/store/failures.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase, query } from "../support/postgres.js";

const failureOf = (promise) =>
  promise.then(
    () => expect.fail("It did not fail"),
    (error) => error,
  );

describe("telling an outage from a bug", () => {
  let url;
  const pools = [];
  const open = (options?) => {
    pools.push(new ConnectionPool({ connectionString: url, ...options }));
    return pools.at(-1);
  };
  before(async () => (url = await freshDatabase()));
  afterEach(() => Promise.all(pools.splice(0).map((pool) => pool.ending || pool.end())));

  it("lets Graphile Worker release a connection twice", async () => {
    const pool = open();
    const release = await new Promise((resolve) => pool.connect((_, __, done) => resolve(done)));
    release();
    release();
    expect([pool.totalCount, pool.idleCount]).to.eql([1, 1]);
  });

  const BUGS = {
    "a TypeError about a timeout": async () => undefined.timeout,
    "an error that only speaks of a connection": () =>
      Promise.reject(new Error("Connection terminated unexpectedly")),
    "a file that is missing": () => readFile(`${folderWith()}/missing`),
    "a table that is missing": () => open().query("table connection_timeout"),
    "too many parameters": () => open().query("select $1::integer", [1, 2]),
    "a value that cannot be sent": () => open().query("select $1::json", [{ connect: 1n }]),
    "a pool that was closed": async () => {
      const pool = open();
      await pool.end();
      await pool.query("select");
    },
  };
  for (const [name, fail] of Object.entries(BUGS)) {
    it(`takes for a bug: ${name}`, async () => {
      expect(isTransient(await failureOf(fail()))).to.equal(false);
    });
  }

  /** In none of these can the caller know that nothing was committed. */
  const OUTAGES = {
    "no server": () =>
      open({ connectionString: `postgresql://a@b/c?host=${folderWith()}` }).query("select"),
    "a user who may no longer log in": () =>
      open({
        connectionString: Object.assign(new URL(url), { username: "gone" }).href,
      }).query("select"),
    "no free connection": async () => {
      const pool = open({ max: 1 });
      const client = await pool.connect();
      pool.options.connectionTimeoutMillis = 10;
      await pool.query("select").finally(() => client.release());
    },
    "a statement with no answer": () => open({ silenceMs: 200 }).query("select pg_sleep(5)"),
    "a session that is ended": () => open().query("select pg_terminate_backend(pg_backend_pid())"),
    "a socket that closes during a statement": async () => {
      const client = await open().connect();
      const answer = client.query("select pg_sleep(1)");
      client.connection.stream.destroy();
      await answer.finally(() => client.release());
    },
    "a connection that broke while it was idle": async () => {
      const client = await open().connect();
      const ended = new Promise((resolve) => client.once("end", resolve));
      await query(url, "select pg_terminate_backend($1)", [client.processID]);
      await ended;
      await client.query("select").finally(() => client.release());
    },
  };
  for (const [name, fail] of Object.entries(OUTAGES)) {
    it(`takes for an outage: ${name}`, async () => {
      const error = await failureOf(fail());
      expect([isTransient(error), wasRolledBack(error)], error.stack).to.deep.equal([true, false]);
    });
  }
});
