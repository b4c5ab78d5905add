import { createHash } from "node:crypto";
import { graphql, startServer } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { MAIL_DESK, mailText } from "../support/mail-desk.js";
import { MAIL_PASSWORD } from "../support/mail-servers.js";
import { freshDatabase, query } from "../support/postgres.js";
import { until } from "../support/until.js";
import { deploy, prepareDatabase, violations } from "./prepare.js";
import { Supervised } from "./supervised.js";

const BIND = `mutation ($settings: JSON!) {
  bindChannel(channel: "MAIL", connector: "mail", settings: $settings) { version }
}`;
const HEARD = "from waybill.dispatches where message = 'Heard'";

/**
 * Has numbered mails, each with a file, read from Dovecot by workers that are all killed at even
 * intervals. Gives what went wrong, and how many mails had been routed at each kill.
 */
export async function killReaders(servers, { mails, kills, workers: count }) {
  const findings: string[] = [];
  const killedAt: number[] = [];
  const databaseUrl = await freshDatabase();
  const key = await prepareDatabase(databaseUrl);
  const read = (rest) => query(databaseUrl, `select ${rest}`);
  const routed = async () => Number((await read(`count(*) ${HEARD}`))[0].count);
  const dir = folderWith();
  const env = {
    DATABASE_URL: databaseUrl,
    WAYBILL_EGRESS_ALLOW: "127.0.0.1",
    WAYBILL_SECRET__ACME__MAIL: MAIL_PASSWORD,
  };
  const workers = Array.from(
    { length: count },
    () => new Supervised(["serve", dir, "--only", "worker"], env, (it) => findings.push(it)),
  );
  const user = servers.addUser();
  const server = await startServer(["serve", dir, "--only", "api"], { env });
  try {
    const ask = (text, variables) => graphql({ url: server.url, key }, text, variables);
    await deploy({ get: async (...request) => (await ask(...request)).deploy }, MAIL_DESK);
    for (let n = 0; n < mails; n++) {
      const headers = { "Message-ID": `<${n}@mail.test>`, References: `<t${n % 50}@mail.test>` };
      servers.place(user, mailText(n, headers, [["si.pdf", "application/pdf", `file ${n}`]]));
    }
    await ask(BIND, { settings: { ...servers.settings(user), since: "2020-01-01" } });
    await server.stop();
    for (let kill = 1; kill <= kills; kill++) {
      await Promise.all(workers.map((worker) => worker.start()));
      await until(async () => (await routed()) >= (kill * mails) / (kills + 1), 120_000);
      await Promise.all(workers.map((worker) => worker.stop("SIGKILL")));
      killedAt.push(await routed());
    }
    await Promise.all(workers.map((worker) => worker.start()));
    const isQuiet = async () => (await read("from waybill.inbox")).length === 0;
    await until(async () => (await routed()) >= mails && isQuiet(), 120_000);
  } finally {
    await Promise.all([server.stop(), ...workers.map((worker) => worker.close())]);
  }

  const heard = await read(`payload ->> 'text' as text,
    (select sha256 from waybill.evidence where id = payload -> 'files' ->> 0) ${HEARD}`);
  const texts = new Set(heard.map(({ text }) => text));
  if (texts.size !== mails) findings.push(`${mails - texts.size} were lost`);
  if (heard.length !== texts.size) findings.push(`${heard.length - texts.size} were doubled`);
  for (const { text, sha256 } of heard) {
    const expected = createHash("sha256").update(`file ${text}`).digest("hex");
    if (sha256 !== expected) findings.push(`${text} lacks its file`);
  }
  return { findings: [...findings, ...(await violations(databaseUrl))], killedAt };
}
