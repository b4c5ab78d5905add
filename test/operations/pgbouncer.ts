import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { until } from "../support/until.js";

/** Debian keeps it off an ordinary user's PATH. */
export const PGBOUNCER = ["pgbouncer", "/usr/sbin/pgbouncer"].find(
  (program) => spawnSync(program, ["--version"]).status === 0,
);

/** In transaction mode it has so few connections that every client shares them. */
export async function startPgBouncer(
  databaseUrl: string,
  mode: "session" | "transaction",
  { roundRobin = true } = {},
) {
  const { host, port, user, database } = new pg.Client(databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), "waybill-test-"));
  chmodSync(folder, 0o777);
  writeFileSync(
    join(folder, "pgbouncer.ini"),
    `[databases]
${database} = host=${host} port=${port} user=${user}
[pgbouncer]
unix_socket_dir = ${folder}
auth_type = any
pool_mode = ${mode}
default_pool_size = ${mode === "session" ? 90 : 4}
server_round_robin = ${Number(roundRobin)}
`,
  );
  // It refuses to run as root, and must be able to reach PostgreSQL's socket.
  const account = process.getuid() === 0 ? ["--user=postgres"] : [];
  const child = spawn(PGBOUNCER, [...account, join(folder, "pgbouncer.ini")], { stdio: "ignore" });
  const exited = once(child, "exit");
  await until(() => existsSync(join(folder, ".s.PGSQL.6432")));
  return {
    url: `postgresql://${user}@localhost:6432/${database}?host=${folder}`,
    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
