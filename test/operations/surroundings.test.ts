import { expect } from "chai";
import { Database } from "../../src/store/database.js";
import { createKey, listKeys } from "../../src/store/keys.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { inTransaction } from "../../src/store/transaction.js";
import { waybill } from "../support/cli.js";
import { freshDatabase, query } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { dump, restore } from "./backup.js";
import { faultsOf, installPack } from "./installed.js";
import { bindErp, invoiced, invoicesPack, LOOPBACK } from "./invoices.js";
import { PGBOUNCER, startPgBouncer } from "./pgbouncer.js";

const ODD_DEFAULTS = {
  DateStyle: "'SQL, DMY'",
  TimeZone: "'Asia/Kathmandu'",
  IntervalStyle: "sql_standard",
  search_path: "public, pg_catalog",
  bytea_output: "escape",
  standard_conforming_strings: "off",
  array_nulls: "off",
  extra_float_digits: "-15",
  client_encoding: "LATIN1",
  default_transaction_isolation: "serializable",
  synchronous_commit: "off",
};

const nameOf = (url) => new URL(url).pathname.slice(1);
const asUser = (url, username) => Object.assign(new URL(url), { username }).href;

/** An empty database, whose owner has no right beyond it. It publishes all its tables. */
async function oddDatabase() {
  const url = await freshDatabase();
  const name = nameOf(url);
  await query(
    url,
    `create role ${name} login; alter database ${name} owner to ${name};
     create publication capture for all tables;
     create function public.now() returns timestamptz return 'epoch'::timestamptz;
     ${Object.entries(ODD_DEFAULTS)
       .map(([setting, value]) => `alter database ${name} set ${setting} = ${value};`)
       .join("")}`,
  );
  return asUser(url, name);
}

describe("a database that others have set up", () => {
  const receiver = useReceivers();
  const closers = [];
  afterEach(async () => {
    for (const close of closers.splice(0).reverse()) await close();
  });

  async function open(options) {
    const database = await Database.open(options);
    closers.push(() => database.close());
    return database;
  }

  async function pooled(...given) {
    const pooler = await startPgBouncer(...given);
    closers.push(() => pooler.stop());
    return pooler.url;
  }

  async function billsAndPrunes(databaseUrl, settings = {}) {
    const site = await installPack(databaseUrl, invoicesPack(), { ...LOOPBACK, ...settings });
    closers.push(() => site.close());
    const erp = await receiver();
    await Promise.all(["api", "worker"].map((part) => site.serve(["--only", part])));
    await bindErp(site, erp);
    const orders = Array.from({ length: 30 }, (_, n) => `N${n}`);
    const note = "Hải Phòng \\ 港";
    await Promise.all(orders.map((no) => site.publish("Placed", { no, note })));
    await Promise.all(orders.map((no) => site.publish("Paid", { no })));
    await site.completed(orders.length);
    expect(invoiced(erp)).to.have.members(orders);
    expect(await site.sql("select distinct payload ->> 'note' as note from waybill.dispatches"))
      .to.have.length(2)
      .and.deep.include({ note });
    const { nodes } = await site.ask(
      "{ events(filter: { kinds: [PROCESS_COMPLETED] }) { nodes { kind } } }",
    );
    expect(nodes).to.have.length(orders.length);
    const { deployedAt } = await site.ask("{ release { deployedAt } }");
    expect(Date.parse(deployedAt)).to.be.closeTo(Date.now(), 300_000);
    expect(site.servers.flatMap(faultsOf)).to.deep.equal([]);
    expect(await Promise.all(site.servers.map((server) => server.stop()))).to.deep.equal([0, 0]);
    const done = await Promise.all([
      site.db("prune", "--older-than", "0s"),
      site.db("restored"),
      site.db("verify"),
    ]);
    expect(done[0].cases).to.equal(orders.length);
  }

  /** In a statement by itself and in a transaction, on every pool. */
  async function expectRightSettings({ pool, writePool, commitPool, jobPool }) {
    const text = `select current_setting('transaction_isolation') as isolation,
      current_setting('synchronous_commit') as commit, now() > '2020-01-01' as "isNow",
      '2026-03-04T05:06:07Z'::timestamptz as time, 0.1234567::float8 as float,
      '\\n' as backslash, $1::text[] as list, length($2) as letters, $3::bytea as bytes`;
    const values = [["a", null], "Hải", Buffer.of(0, 92, 255)];
    for (const each of [pool, writePool, commitPool, jobPool]) {
      const ask = (client) => client.query(text, values);
      for (const { rows } of [await ask(each), await inTransaction(each, ask)]) {
        expect(rows[0]).to.deep.equal({
          isolation: "read committed",
          commit: "on",
          isNow: true,
          time: new Date("2026-03-04T05:06:07Z"),
          float: 0.1234567,
          backslash: "\\n",
          list: values[0],
          letters: 3,
          bytes: values[2],
        });
      }
    }
  }

  it("works with no superuser, odd defaults and a publication of all tables", async () => {
    const databaseUrl = await oddDatabase();
    expect(await query(databaseUrl, "show is_superuser")).to.deep.equal([{ is_superuser: "off" }]);
    await expectRightSettings(await open({ databaseUrl }));
    await billsAndPrunes(databaseUrl);
  });

  it("has both its own settings and those of `options` in the URL", async () => {
    const url = new URL(await freshDatabase());
    const given =
      "-c work_mem=7MB -c synchronous_commit=remote_apply -c jit=on -c DateStyle=German";
    url.searchParams.set("options", given);
    const { writePool } = await open({ databaseUrl: url.href });
    const { rows } = await writePool.query("select current_setting(unnest($1::text[])) as it", [
      ["work_mem", "synchronous_commit", "jit", "enable_seqscan", "DateStyle"],
    ]);
    expect(rows.map(({ it }) => it).join()).to.equal("7MB,remote_apply,off,off,ISO, DMY");
  });

  it("is migrated by several at once, however short its timeouts", async () => {
    const url = await freshDatabase();
    await query(
      url,
      `alter database ${nameOf(url)} set lock_timeout = '20ms';
       alter database ${nameOf(url)} set default_transaction_isolation = 'repeatable read'`,
    );
    const applied = await Promise.all([migrateDatabase(url), migrateDatabase(url)]);
    expect(applied.map((names) => names.length > 0)).to.have.members([true, false]);
  });

  for (const encoding of ["LATIN1", "SQL_ASCII"]) {
    it(`is refused by name if its encoding is ${encoding}, and left as it was`, async () => {
      const other = await freshDatabase();
      const name = `${nameOf(other)}_old`;
      await query(other, `create database ${name} encoding ${encoding} template template0`);
      const env = { DATABASE_URL: Object.assign(new URL(other), { pathname: name }).href };
      const commands =
        encoding === "LATIN1"
          ? [
              ["serve", invoicesPack()],
              ["dev", invoicesPack()],
              ["db", "verify"],
            ]
          : [["db", "migrate"]];
      for (const { status, stderr } of await Promise.all(
        commands.map((words) => waybill(words, { env })),
      )) {
        expect(status).not.to.equal(0);
        expect(stderr).to.include(`"${name}" has the encoding ${encoding}, and Waybill needs UTF8`);
      }
      const schemas = "select from pg_namespace where nspname in ('waybill', 'graphile_worker')";
      expect(await query(env.DATABASE_URL, schemas)).to.deep.equal([]);
    });
  }

  it("is dumped by its owner, or by a reader that bypasses row security", async () => {
    const url = await freshDatabase();
    const [owner, reader] = [`${nameOf(url)}_owner`, `${nameOf(url)}_reader`];
    await query(
      url,
      `create role ${owner} login; alter database ${nameOf(url)} owner to ${owner};
       create role ${reader} login in role pg_read_all_data;
       create publication capture for all tables`,
    );
    await migrateDatabase(asUser(url, owner));
    const original = await open({ databaseUrl: asUser(url, owner) });
    await createKey(original.pool, { tenant: "acme", subject: "ci" });
    expect(dump(asUser(url, owner))).to.include("COPY waybill.api_keys");
    expect(() => dump(asUser(url, reader))).to.throw("row-level security");
    await query(url, `alter role ${reader} bypassrls`);

    const copy = await freshDatabase();
    await query(copy, `alter database ${nameOf(copy)} owner to ${owner}`);
    restore(asUser(copy, owner), dump(asUser(url, reader), "--no-publications"));
    const restored = await open({ databaseUrl: asUser(copy, owner) });
    expect(await listKeys(restored)).to.deep.equal(await listKeys(original));
  });

  (PGBOUNCER ? describe : describe.skip)(
    `behind PgBouncer${PGBOUNCER ? "" : " (it is not installed)"}`,
    () => {
      it("works in session mode, with prepared statements @long", async () => {
        const databaseUrl = await pooled(await oddDatabase(), "session");
        const database = await open({ databaseUrl });
        expect(database.preparedStatements).to.equal(true);
        await expectRightSettings(database);
        await billsAndPrunes(databaseUrl);
      });

      it("works in transaction mode @long", async () => {
        const direct = await oddDatabase();
        await billsAndPrunes(await pooled(direct, "transaction"), { WAYBILL_LISTEN_URL: direct });
      });

      for (const roundRobin of [true, false]) {
        const order = roundRobin ? "in turn" : "last used first";
        it(`notices shared sessions, given out ${order}, and sets nothing on them`, async () => {
          const databaseUrl = await pooled(await oddDatabase(), "transaction", { roundRobin });
          const busy = (text) => Promise.all([1, 2, 3, 4].map(() => query(databaseUrl, text)));
          await busy("select pg_sleep(0.05)");
          const database = await open({ databaseUrl });
          expect(database.preparedStatements).to.equal(false);
          await expectRightSettings(database);
          const seen = await busy(`select pg_sleep(0.05),
            current_setting('enable_seqscan') || ' ' || current_setting('synchronous_commit') as it`);
          expect(seen.map(([{ it }]) => it)).to.deep.equal(Array(4).fill("on off"));
        });
      }
    },
  );
});
