// Mail out to Exim and in from Dovecot, both on loopback and over TLS. The time out is from the
// first message until the last mail is SENT. Usage: [--out MAILS] [--in MAILS] [--kills KILLS]
// [--connections CONNECTIONS].
import { deepStrictEqual } from "node:assert";
import { parseArgs } from "node:util";
import { start } from "../../dist/src/app/index.js";
import { folderWith } from "../../test/support/folder.js";
import { MAIL_DESK } from "../../test/support/mail-desk.js";
import { MAIL_PASSWORD, startMailServers } from "../../test/support/mail-servers.js";
import {
  mochaGlobalSetup,
  mochaGlobalTeardown,
  freshDatabase,
} from "../../test/support/postgres.js";
import { killReaders } from "../../test/torture/killed-readers.js";
import { printTable } from "../report.mjs";

const size = (fallback: number) => ({ type: "string", default: String(fallback) }) as const;
const { values } = parseArgs({
  options: { out: size(3000), in: size(1000), kills: size(3), connections: size(3) },
});
const PUBLISHERS = 64;

async function send(mails: number) {
  process.env.WAYBILL_EGRESS_ALLOW = "127.0.0.1";
  process.env.WAYBILL_SECRET__DEFAULT__MAIL = MAIL_PASSWORD;
  const connections = Number(values.connections);
  const settings = { ...servers.settings(servers.addUser()), imap: undefined, connections };
  const config = { channels: { MAIL: { connector: "mail", settings } } };
  const dir = folderWith({
    "desk.way": MAIL_DESK,
    "waybill.config.mjs": `export default ${JSON.stringify(config)}`,
  });
  const app = await start({ dir, databaseUrl: await freshDatabase() });
  try {
    const events = app.events({ kinds: ["DELIVERY_CHANGED"] });
    const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
    let written = 0;
    const publish = async () => {
      while (written < mails) {
        const payload = { id: String(++written), to: `reader${written % 200}@mail.test` };
        await app.publish({ message: "Write", payload });
      }
    };
    const publishing = Promise.all(Array.from({ length: PUBLISHERS }, publish));
    let sent = 0;
    for await (const { data } of events) {
      if (data.state === "SENT" && ++sent === mails) break;
      if (data.error) throw new Error(JSON.stringify(data));
    }
    const seconds = (performance.now() - startedAt) / 1000;
    const { user, system } = process.cpuUsage(cpuBefore);
    await publishing;
    const taken = servers.taken();
    deepStrictEqual([taken.length, new Set(taken).size], [mails, mails]);
    return { mails, seconds, "mails/s": mails / seconds, "CPU ms": (user + system) / 1000 / mails };
  } finally {
    await app.stop();
  }
}

// Exim only spools them: to deliver them too, it would start two processes for each.
const servers = await startMailServers({ delivers: false });
await mochaGlobalSetup();
try {
  if (Number(values.out) > 0) printTable([await send(Number(values.out))]);
  const [mails, kills] = [Number(values.in), Number(values.kills)];
  if (mails > 0) {
    const { findings, killedAt } = await killReaders(servers, { mails, kills, workers: 2 });
    deepStrictEqual(findings, []);
    console.log(`${mails} mails in, none lost or doubled. Killed at ${killedAt.join(", ")}.`);
  }
} finally {
  await Promise.all([servers.stop(), mochaGlobalTeardown()]);
}
