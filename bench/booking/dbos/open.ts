import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import WebSocket from "ws";
import { query } from "../../../test/support/postgres.js";
import { until } from "../../../test/support/until.js";
import { installPeer } from "../../peers.mjs";
import { type Message, packingOf, requestOf } from "../drive.js";
import type { Engine, Setting } from "../engine.js";
import {
  HOLIDAY_ROWS,
  isPacked,
  quietVoyageOf,
  shipperOf,
  SHIPPERS,
  tariffRows,
} from "../voyage.js";

/** These voyages are really booked, and the other quiet ones are copies of them. */
const MODEL_VOYAGES = 10;

export async function openDbos(setting: Setting): Promise<Engine> {
  const { databaseUrl, defer, now } = setting;
  installPeer("@dbos-inc/dbos-sdk");
  const sql = (text: string, values?: unknown[]) => query(databaseUrl, text, values);
  const server = await serve(setting);
  const tables = { tariff: tariffRows(now), holidays: HOLIDAY_ROWS };
  for (const [table, rows] of Object.entries(tables)) {
    await sql(`insert into ${table} select * from json_populate_recordset(null::${table}, $1)`, [
      JSON.stringify(rows),
    ]);
  }

  const pool = new Pool(server.url);
  defer(() => pool.destroy());
  async function post(path: string, sent: object, caller = "clerk") {
    const { statusCode, body } = await pool.request({
      path,
      method: "POST",
      headers: { authorization: `Bearer ${caller}`, "content-type": "application/json" },
      body: JSON.stringify(sent),
    });
    const answer = await body.json();
    if (statusCode !== 200) throw new Error(`${statusCode}: ${JSON.stringify([sent, answer])}`);
  }
  const publish = ({ party, ...message }: Message) => post("/messages", message, party);
  await seed(setting, publish, sql);

  async function subscribe(caller: string, heard: (news) => void) {
    const headers = { authorization: `Bearer ${caller}` };
    const socket = new WebSocket(server.url.replace("http", "ws"), { headers });
    defer(() => socket.terminate());
    socket.on("message", (data: Buffer) => heard(JSON.parse(data.toString())));
    await once(socket, "open");
  }
  await subscribe("clerk", ({ bookingNo, review }) => setting.reviewOpened(bookingNo, review));
  for (const party of Array.from({ length: SHIPPERS }, (_, index) => shipperOf(index))) {
    await subscribe(party, ({ bookingNo, facts }) => setting.changed(party, bookingNo, facts));
  }

  const LIVE = "select count(*) from dbos.workflow_status where status <> 'SUCCESS'";
  return {
    pids: { server: server.pid },
    publish,
    approve: ({ id, version }) => post("/approvals", { id, version }),
    ended: async () =>
      (await sql("select facts from bookings where not live")).map((it) => it.facts),
    countLive: async () => Number((await sql(LIVE))[0].count),
  };
}

async function serve({ databaseUrl, mailUrl, defer }: Setting) {
  const env = { ...process.env, DATABASE_URL: databaseUrl, MAIL_URL: mailUrl };
  const execArgv = ["--import=tsx/esm", "--no-deprecation"];
  const child = fork(new URL("server.ts", import.meta.url), { env, execArgv });
  const exited = once(child, "exit");
  defer(() => child.kill() && exited);
  const [url] = await Promise.race([once(child, "message"), exited]);
  if (typeof url !== "string") throw new Error(`The server on DBOS exited with ${url}`);
  return { url, pid: child.pid };
}

/**
 * The copies are rows that no process has recovered. So they cost DBOS neither the memory nor the
 * polls of a workflow that waits, as if another machine ran them.
 */
async function seed({ quietVoyages, now }: Setting, publish: Engine["publish"], sql) {
  for (let index = 0; index < Math.min(MODEL_VOYAGES, quietVoyages); index++) {
    const voyage = quietVoyageOf(index, now);
    for (const booking of voyage.bookings) {
      await publish(requestOf(voyage, booking));
      if (isPacked(index)) await publish(packingOf(booking));
    }
  }
  const STEPS = "select count(*) from dbos.operation_outputs";
  await until(async () => {
    const [before] = await sql(STEPS);
    await sleep(500);
    return (await sql(STEPS))[0].count === before.count;
  }, 60_000);

  const tables = await sql(`
    select table_schema || '.' || table_name as name from information_schema.columns
    where column_name in ('workflow_uuid', 'destination_uuid', 'booking_no')
    order by table_name <> 'workflow_status'`);
  // The models' numbers differ only in their last digit, so a copy replaces the digits before it.
  const stem = Number(quietVoyageOf(0, now).voyageNo.slice(1, -1));
  for (const { name } of tables) {
    await sql(`
      with model as materialized (select to_json(t)::text as json from ${name} t)
      insert into ${name} select copied.*
      from generate_series(1, ${quietVoyages / MODEL_VOYAGES - 1}) copy, model, json_populate_record(
        null::${name}, regexp_replace(json, '([BCV])${stem}', '\\1' || ${stem} + copy, 'g')::json
      ) copied`);
  }
}
