import type { ChildProcess } from "node:child_process";
import { chownSync, lstatSync, mkdirSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { SetupError } from "../setup-error.js";
import { type Cluster, failure, prepareCluster, runProgram, SUPERUSER } from "./cluster.js";
import { isPostgresRunning, recordedPostmaster } from "./postmaster.js";

export interface EmbeddedPostgres {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

const DATABASE = "waybill";
const POLL_MS = 20;
/** The backends of a killed server bar a new one until they notice, which takes a moment. */
const RELAUNCH_MS = 5000;
/** Long enough to replay a full write-ahead log after a crash. */
const READY_MS = 300_000;

const SERVER_SETTINGS = {
  listen_addresses: "",
  port: 5432,
  fsync: "on",
  synchronous_commit: "on",
  max_connections: 200,
  shared_buffers: "256MB",
  max_wal_size: "2GB",
  jit: "off",
  log_checkpoints: "off",
};

/**
 * Starts the private PostgreSQL kept in `dataFolder`, or takes over the one that a killed process
 * left running there. It listens only on a Unix socket that no other user can reach.
 */
export async function startEmbeddedPostgres(dataFolder: string): Promise<EmbeddedPostgres> {
  const cluster = await prepareCluster(resolve(dataFolder, "postgres"));
  const sockets = prepareSocketFolder(cluster);
  const owner = await connectOrLaunch(cluster, sockets);
  try {
    await claim(owner, dataFolder);
    const found = await owner.query("select from pg_database where datname = $1", [DATABASE]);
    if (found.rowCount === 0) await owner.query(`create database ${DATABASE}`);
  } catch (error) {
    await owner.end();
    throw error;
  }

  const pid = recordedPostmaster(cluster.folder);
  if (pid === undefined) throw failure(cluster, "PostgreSQL stopped as soon as it had started");
  const requestShutdown = () => {
    if (isPostgresRunning(pid)) process.kill(pid, "SIGINT");
  };
  process.once("exit", requestShutdown);
  return {
    url: urlOf(sockets, DATABASE),
    pid,
    async stop() {
      process.off("exit", requestShutdown);
      requestShutdown();
      await owner.end();
      while (isPostgresRunning(pid)) await sleep(POLL_MS);
      rmSync(sockets, { recursive: true, force: true });
    },
  };
}

/**
 * A socket's path has 107 bytes at most, so it cannot live beside the data or under TMPDIR. Naming
 * it for the cluster's inode keeps the URL the same across restarts, however the path is spelled.
 */
function prepareSocketFolder({ folder, account }: Cluster): string {
  const { dev, ino, uid } = statSync(folder, { bigint: true });
  const sockets = `/tmp/waybill-${uid}-${dev}-${ino}`;
  const created = mkdirSync(sockets, { recursive: true, mode: 0o700 });
  if (created && account) chownSync(sockets, account.uid, account.gid);
  const found = lstatSync(sockets);
  if (!found.isDirectory() || found.uid !== Number(uid) || (found.mode & 0o077) !== 0) {
    throw new SetupError(`${sockets} must be a private folder for the database. Remove it.`);
  }
  return sockets;
}

async function connectOrLaunch(cluster: Cluster, sockets: string): Promise<pg.Client> {
  const began = Date.now();
  let server: ChildProcess | undefined;
  while (Date.now() - began < READY_MS) {
    const client = new pg.Client(urlOf(sockets, "postgres"));
    // Losing this connection is the server going down, which its real users report.
    client.on("error", () => {});
    try {
      await client.connect();
      return client;
    } catch (error) {
      const isRecovering = error instanceof pg.DatabaseError;
      const hasExited = server && (server.exitCode ?? server.signalCode) !== null;
      if (!isRecovering && (!server || hasExited)) {
        if (hasExited && Date.now() - began > RELAUNCH_MS) break;
        server = launch(cluster, sockets);
      }
      await sleep(POLL_MS);
    }
  }
  throw failure(cluster, `PostgreSQL did not start in ${cluster.folder}`);
}

function launch(cluster: Cluster, sockets: string): ChildProcess {
  const options = Object.entries({ ...SERVER_SETTINGS, unix_socket_directories: sockets }).map(
    ([name, value]) => `--${name}=${value}`,
  );
  // PostgreSQL takes any process with the id in its lock file for a rival, except the one that this
  // variable names. Unlike deleting the file, that keeps its check for surviving backends.
  const previous = recordedPostmaster(cluster.folder);
  const isStale = previous !== undefined && !isPostgresRunning(previous);
  const environment = { PG_GRANDPARENT_PID: String(isStale ? previous : 0) };
  const server = runProgram(cluster, "postgres", options, environment);
  // A failure to spawn also sets `exitCode`, and is reported from there.
  server.on("error", () => {});
  server.unref();
  return server;
}

/** The owner holds a session lock, which the server frees however that process ends. */
async function claim(owner: pg.Client, dataFolder: string): Promise<void> {
  try {
    await owner.query("set lock_timeout = '1s'; select pg_advisory_lock(1)");
  } catch (cause) {
    if (!(cause instanceof pg.DatabaseError && cause.code === "55P03")) throw cause;
    throw new SetupError(
      `Another Waybill is using the data in ${resolve(dataFolder)}. ` +
        "Stop it, or choose another folder with --data.",
    );
  }
}

function urlOf(sockets: string, database: string): string {
  return `postgresql://${SUPERUSER}@localhost:${SERVER_SETTINGS.port}/${database}?host=${sockets}`;
}
