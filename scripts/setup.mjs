// Takes a fresh clone to where it can run: dependencies, the build and PostgreSQL's binaries.
// With --browser, also Chromium, in which the console is tested. With --pooler, also PgBouncer.
// With --mail, also Dovecot and Exim. With --cluster, also Patroni, etcd and HAProxy.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findChromium } from "./chromium.mjs";
import { unpackClusterServers } from "./cluster-servers.mjs";
import { unpackMailServers } from "./mail-servers.mjs";

const isRoot = process.getuid?.() === 0;

const apt = (name) => `apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y ${name}`;

/** By package manager. */
const POSTGRES = {
  "apt-get": apt("postgresql"),
  dnf: "dnf install -y postgresql-server",
  apk: "apk add postgresql",
  pacman: "pacman -S --noconfirm postgresql",
  brew: "brew install postgresql@17 && brew link postgresql@17",
};
const CHROMIUM = {
  "apt-get": apt("chromium"),
  dnf: "dnf install -y chromium",
  apk: "apk add chromium",
  pacman: "pacman -S --noconfirm chromium",
  brew: "brew install --cask chromium",
};

const PGBOUNCER = {
  "apt-get": apt("pgbouncer"),
  brew: "brew install pgbouncer",
};

function succeeds(command) {
  return spawnSync(command, { shell: true, stdio: "ignore" }).status === 0;
}

/** What it prints goes to standard error, which leaves standard output to the real command. */
function run(command) {
  return spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status === 0;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

function installDependencies() {
  const isFresh = !existsSync("node_modules");
  if (!isFresh && succeeds("npm ls --include=dev")) return;
  const options = "--include=dev --ignore-scripts --no-audit --no-fund";
  if (!run(`npm ${isFresh ? "ci" : "install"} ${options}`)) {
    fail("The dependencies could not be installed.");
  }
}

/** If it cannot be installed, gives what to do instead. */
function install(commands, otherwise) {
  const manager = Object.keys(commands).find((name) => succeeds(`command -v ${name}`));
  if (!manager) return otherwise;
  const needsSudo = !isRoot && manager !== "brew";
  const command = needsSudo ? `sudo sh -c '${commands[manager]}'` : commands[manager];
  const mayInstall = !needsSudo || succeeds("sudo --non-interactive true");
  return mayInstall && run(command) ? undefined : `Install it with:\n\n  ${command}\n`;
}

async function installPostgres() {
  const { findBinaries, OLDEST_POSTGRES } = await import("../dist/src/app/postgres/binaries.js");
  if (findBinaries()) return;

  const need = `Waybill needs PostgreSQL ${OLDEST_POSTGRES} or later.`;
  const advice = install(POSTGRES, "Install it, and put its initdb on the PATH.");
  if (advice) fail(`${need} ${advice}`);
  if (!findBinaries()) {
    fail(`${need} This system's own is older: see https://www.postgresql.org/download/`);
  }
}

/** Without it the console's own tests fail, and the others still run. */
function installChromium() {
  if (findChromium()) return;
  const advice = install(CHROMIUM, "Install it, or set CHROMIUM to its path.");
  if (advice) console.error(`The console is tested in Chromium. ${advice}`);
}

/** Without it one test is skipped. */
function installPgBouncer() {
  if (succeeds("command -v pgbouncer || test -x /usr/sbin/pgbouncer")) return;
  const advice = install(PGBOUNCER, "Install it to run that test.");
  if (advice) console.error(`One test runs behind PgBouncer. ${advice}`);
}

/** Without them the tests of e-mail are skipped. */
function fetchMailServers() {
  try {
    unpackMailServers();
  } catch (error) {
    console.error(`E-mail is tested against Debian's Dovecot and Exim. ${error.message}`);
  }
}

function fetchClusterServers() {
  try {
    unpackClusterServers();
  } catch (error) {
    fail(`Failover is tested on Debian's Patroni, etcd and HAProxy. ${error.message}`);
  }
}

installDependencies();
if (!run("npm run --silent build")) fail("The build failed.");
await installPostgres();
if (process.argv.includes("--browser")) installChromium();
if (process.argv.includes("--pooler")) installPgBouncer();
if (process.argv.includes("--mail")) fetchMailServers();
if (process.argv.includes("--cluster")) fetchClusterServers();
