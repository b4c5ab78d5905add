import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseEnv } from "node:util";
import pg from "pg";
import { CLUSTER_SERVERS } from "../../../scripts/cluster-servers.mjs";
import { programFolder, query } from "../../support/postgres.js";
import type { Unchecked } from "../../support/unchecked.js";
import { addMachine, buildBridge, SERVERS_ENV } from "./network.js";
import { recipeFile } from "./recipe.js";

const LONGEST_WAIT_MS = 180_000;

/** PostgreSQL does not run as root. In a user namespace there is only one account to rename. */
const AS_NOBODY = process.env.TORTURE_IS_ROOT
  ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
  : ["unshare", "--user", "--map-user=65534", "--map-group=65534"];
/** All that it starts dies with it, as on a machine that is switched off. */
const AS_MACHINE = ["unshare", "--pid", "--ipc", "--mount-proc", "--kill-child"];

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
export type Member = Awaited<ReturnType<typeof addMember>>;

/** The manual's recipe. Its files and logs go in `folder`, and its processes end with the run. */
export async function startCluster(folder: string) {
  buildBridge();
  writeFileSync(join(folder, "haproxy.cfg"), recipeFile("/etc/haproxy/haproxy.cfg"));
  // The checkout may be out of the other account's reach.
  cpSync(join(CLUSTER_SERVERS, "usr/lib/python3/dist-packages"), join(folder, "python"), {
    recursive: true,
  });
  chmodSync(folder, 0o755);
  const members = await Promise.all([1, 2, 3].map((number) => addMember(folder, number)));
  for (const member of members) member.boot();
  launch(folder, "haproxy", ["haproxy", "-f", join(folder, "haproxy.cfg")]);

  /** Waits until there is a primary, a synchronous standby and a second standby that streams. */
  const whole = () =>
    poll("a whole cluster", 500, async () => {
      const view = await members[0].patroni("cluster");
      const withRole = (role) =>
        members.find(({ name }) => name === view.members.find((it) => it.role === role)?.name);
      const [primary, standby] = [withRole("leader"), withRole("sync_standby")];
      const streams = await primary.sql(
        "select from pg_stat_replication where state = 'streaming'",
      );
      return standby && streams.length === 2 && { primary, standby };
    });

  const { primary } = await whole();
  for (const statement of recipeFile("waybill.sql").match(/^create .*/gm)) {
    await query(primary.url("postgres"), statement);
  }
  return { members, whole };
}

async function addMember(folder: string, number: number) {
  const [name, address] = [`db${number}`, `10.0.0.1${number}`];
  const machine = await addMachine(name, address);
  const home = join(folder, name);
  mkdirSync(home);
  chmodSync(home, 0o777);
  // The manual gives the files of the first machine, and says which lines differ on the others.
  const ownFile = (file: string) =>
    recipeFile(file)
      .replace(/^.*(name: db1|NAME=|connect_address|_URLS=).*$/gm, (line) =>
        line.replace("db1", name).replace("10.0.0.11", address),
      )
      .replaceAll("/var/lib", home)
      .replace(/(?<=bin_dir: ).*/, programFolder());
  writeFileSync(join(home, "patroni.yml"), ownFile("/etc/patroni/config.yml"));
  const env = {
    ...parseEnv(ownFile("/etc/default/etcd")),
    HOME: home,
    PYTHONPATH: join(folder, "python"),
  };
  const url = (database: string) => `postgresql://postgres:PASSWORD@${address}/${database}`;
  const timeouts = { connectionTimeoutMillis: 3000, query_timeout: 3000 };
  const observer = new pg.Pool({ connectionString: url("postgres"), ...timeouts });
  observer.on("error", () => {});
  let running: ChildProcess | undefined;
  return {
    ...machine,
    name,
    address,
    url,
    sql: async (text: string) => (await observer.query(text)).rows,
    async patroni(path: string, body?: object): Promise<Unchecked> {
      const post = body && { method: "POST", body: JSON.stringify(body) };
      const signal = AbortSignal.timeout(body ? LONGEST_WAIT_MS : 3000);
      const response = await fetch(`http://${address}:8008/${path}`, { ...post, signal });
      return body ? response.text() : response.json();
    },
    /** Unless it is running. */
    boot() {
      const patroni = ["/usr/bin/python3", "-m", "patroni", join(home, "patroni.yml")];
      // Shared memory that a kill leaves behind goes with the machine.
      const init = ["sh", "-c", 'mount -t tmpfs none /dev/shm; etcd & exec "$@"', "sh"];
      const words = [...machine.inside, ...AS_MACHINE, ...init, ...AS_NOBODY, ...patroni];
      running ??= launch(folder, name, words, env);
    },
    async kill() {
      // Its first process ends once `unshare` has, and takes the others with it.
      process.kill(-Number(running.pid), "SIGKILL");
      await once(running, "exit");
      running = undefined;
    },
  };
}

function launch(folder: string, name: string, [program, ...words]: string[], env = {}) {
  const log = openSync(join(folder, `${name}.log`), "a");
  return spawn(program, words, {
    cwd: folder,
    env: { ...SERVERS_ENV, ...env },
    stdio: ["ignore", log, log],
    detached: true,
  });
}

/** The first truthy value. Anything may be away meanwhile, so errors count as no value. */
export async function poll<Value>(what: string, everyMs: number, look: () => Promise<Value>) {
  let cause;
  for (const end = Date.now() + LONGEST_WAIT_MS; Date.now() < end; await sleep(everyMs)) {
    const value = await look().catch((error) => void (cause = error));
    if (value) return value as Exclude<Value, false>;
  }
  throw new Error(`Waited ${LONGEST_WAIT_MS / 1000} s for ${what}`, { cause });
}
