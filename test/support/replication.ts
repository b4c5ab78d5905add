import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { ownCluster, programFolder, query } from "./postgres.js";
import { until } from "./until.js";

type Cluster = Awaited<ReturnType<typeof ownCluster>>;

export const socketsOf = ({ url }: Cluster) => new URL(url).searchParams.get("host");

/** The address that lists these servers. */
export function listOf(...servers: Cluster[]): string {
  return servers[0].url.replace(/host=.*/, `host=${servers.map(socketsOf).join()}`);
}

/** A streaming standby. The primary knows it by `name`. */
export async function startStandby(primary: Cluster, name = "standby"): Promise<Cluster> {
  const standby = await ownCluster((folder) =>
    promisify(execFile)(join(programFolder(), "pg_basebackup"), [
      `--dbname=${primary.url}&application_name=${name}`,
      `--pgdata=${join(folder, "postgres")}`,
      "--write-recovery-conf",
      "--checkpoint=fast",
      "--no-sync",
      "--no-manifest",
    ]),
  );
  const streaming = "select from pg_stat_replication where application_name = $1";
  await until(async () => (await query(primary.url, streaming, [name])).length);
  return standby;
}

/** Changes a setting of a running server, and waits until it is in force. */
export async function configure({ url }: Cluster, name: string, value: string): Promise<void> {
  await query(url, `alter system set ${name} = '${value}'`);
  await query(url, "select pg_reload_conf()");
  await until(async () => (await query(url, `show ${name}`))[0][name] === value);
}

/** From now on the standby gets nothing. */
export async function detach(standby: Cluster): Promise<void> {
  await configure(standby, "primary_conninfo", "");
  await until(async () => (await query(standby.url, "table pg_stat_wal_receiver")).length === 0);
}

export async function promote({ url }: Cluster): Promise<void> {
  await query(url, "select pg_promote()");
}
