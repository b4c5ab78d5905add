import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { copyOcean } from "../../../bench/booking/waybill/pack.js";
import { setUpOcean } from "../../../bench/booking/waybill/set-up.js";
import { waybill } from "../../support/cli.js";
import { query } from "../../support/postgres.js";
import { startReceiver } from "../../support/receiver.js";
import { prepareDatabase } from "../prepare.js";
import { Supervised } from "../supervised.js";
import { FAULTS } from "./faults.js";
import { Load, MORE_PROGRAM } from "./load.js";
import { type Cluster, type Member, poll, startCluster } from "./patroni.js";
import { HAPROXY_URL, LIST_URL } from "./recipe.js";
import { readHealth, readStored } from "./stored.js";

/** So that sends are under way when a fault comes. */
const MAIL_MS = 300;
/** The least time of calm work before each fault. */
const CALM_MS = 2000;

const WORKERS_SINCE = "select from waybill.workers where heartbeat_at > to_timestamp($1 / 1000.0)";
const ATTEMPTS_SINCE = `
  select from waybill.tasks
  where kind = 'CODE' and ended_at > $1 and (detail -> 'executions' -> -1 ->> 'startedAt')::bigint > $1
  limit 1`;
const UNFINISHED = `
  select from waybill.processes where state <> 'COMPLETED' and process not in ('TICKING', 'PROBING')
  union all select from waybill.deliveries where state = 'ACCEPTED'`;
const DAMAGE = `
  update waybill.origin set fingerprint = null;
  update waybill.cases set version = version + 1 where type = 'BOOKING'`;
const WARNINGS = /^.*(Work has stopped|taken for dead).*$/gm;

/** An API and a worker on the list of hosts, and another pair behind HAProxy. None is restarted. */
export async function torture(faultCount: number, folder: string, report: (line: string) => void) {
  const cluster = await startCluster(folder);
  const key = await prepareDatabase(LIST_URL);
  const pack = copyOcean();
  writeFileSync(join(pack, "clock.way"), MORE_PROGRAM);
  const complaints: string[] = [];
  const complain = (complaint: string) => {
    if (complaints.includes(complaint)) return;
    complaints.push(complaint);
    report(complaint);
  };
  const [apis, workers] = ["api", "worker"].map((part) =>
    [LIST_URL, HAPROXY_URL].map((url) => {
      const env = { DATABASE_URL: url, WAYBILL_EGRESS_ALLOW: "127.0.0.1" };
      return new Supervised(["serve", pack, "--only", part], env, complain);
    }),
  );
  const processes = [...apis, ...workers];
  await Promise.all(processes.map((it) => it.start()));
  const deployed = await waybill(["deploy", pack], {
    env: { WAYBILL_URL: apis[0].url, WAYBILL_KEY: key },
  });
  if (deployed.status !== 0) throw new Error(deployed.stdout + deployed.stderr);

  const stopping = new AbortController();
  const load = new Load(key, complain, stopping.signal);
  const ask = load.askerOf(apis[0]);
  const receiver = await startReceiver(() => sleep(MAIL_MS));
  const now = Date.now();
  load.partyKeys = await setUpOcean(ask, now, receiver.url);
  const { cursor } = await ask("{ cursor }", {});
  for (const api of apis) load.start(api, now, cursor);

  const faults = [];
  const kinds = Object.keys(FAULTS);
  for (let index = 0; index < faultCount; index++) {
    const fault = await strike(cluster, load, kinds[index % kinds.length]);
    faults.push(fault);
    const { kind, promotedSeconds, resumedSeconds } = fault;
    report(
      `${index + 1}. Primary ${kind}: a new one after ${promotedSeconds} s, ` +
        `and work ${resumedSeconds} s later`,
    );
  }

  const url = (await cluster.whole()).primary.url("waybill");
  const finished = load.finish().then(() => true);
  await poll("the callers to finish", 0, () => Promise.race([finished, sleep(1000)]));
  await poll("the bookings to end", 500, async () => (await query(url, UNFINISHED)).length === 0);
  const stored = await readStored(ask, url, cursor);
  const hasAll = async () => load.told.streams.every((it) => it.length >= stored.events.length);
  await poll("the subscribers", 200, hasAll).catch((error) => complain(error.message));
  stopping.abort();
  const warnings = () => processes.flatMap(({ log }) => log.match(WARNINGS) ?? []);
  for (const line of warnings()) complain(line);

  // Real damage, for the checks that would also pass if they read nothing.
  await query(url, DAMAGE);
  await poll("the damage to be logged", 200, async () => warnings().length > 0);
  const damaged = { ...(await readHealth(url)), complaints: warnings() };
  await Promise.all(processes.map((it) => it.stop("SIGTERM")));
  const mails = receiver.requests.map((it) => ({
    to: it.headers["waybill-to"],
    text: it.json.text,
  }));
  return { faults, complaints, told: load.told, mails, stored, damaged };
}

async function strike({ members, whole }: Cluster, load: Load, kind: string) {
  const { primary, standby } = await whole();
  await sleep(CALM_MS * (1 + Math.random()));
  const others = members.filter((it) => it !== primary);
  const struckAt = Date.now();
  const harm = FAULTS[kind]({ primary, standby, others });
  const successor = await poll("a new primary", 100, async () => {
    const answers = others.map((it) =>
      it.sql("select where not pg_is_in_recovery()").catch(() => []),
    );
    return others[(await Promise.all(answers)).findIndex((rows) => rows.length > 0)];
  });
  const promotedAt = Date.now();
  await poll("work to resume", 200, () => hasResumed(load, successor, promotedAt));
  const resumedAt = Date.now();
  await harm;
  primary.reconnect();
  primary.boot();
  const seconds = (ms: number) => Math.round(ms / 100) / 10;
  return {
    kind,
    promotedSeconds: seconds(promotedAt - struckAt),
    resumedSeconds: seconds(resumedAt - promotedAt),
  };
}

/** Each API has answered a message and passed on an event, each worker is there, and a task has run. */
async function hasResumed({ heard }: Load, primary: Member, since: number): Promise<boolean> {
  if ([...heard.values()].some((it) => Math.min(it.answeredAt, it.eventAt) <= since)) return false;
  const count = async (text) => (await query(primary.url("waybill"), text, [since])).length;
  return (await count(WORKERS_SINCE)) === 2 && (await count(ATTEMPTS_SINCE)) > 0;
}
