// Takes a fresh clone to where it can run: dependencies, the build and PostgreSQL's binaries.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const isRoot = process.getuid?.() === 0;

const POSTGRES_INSTALLERS = [
  {
    manager: "apt-get",
    command: "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y postgresql",
  },
  { manager: "dnf", command: "dnf install -y postgresql-server" },
  { manager: "apk", command: "apk add postgresql" },
  { manager: "pacman", command: "pacman -S --noconfirm postgresql" },
  { manager: "brew", command: "brew install postgresql@17 && brew link postgresql@17" },
];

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

async function installPostgres() {
  const { findBinaries, OLDEST_POSTGRES } = await import("../dist/src/app/postgres/binaries.js");
  if (findBinaries()) return;

  const need = `Waybill needs PostgreSQL ${OLDEST_POSTGRES} or later.`;
  const installer = POSTGRES_INSTALLERS.find(({ manager }) => succeeds(`command -v ${manager}`));
  if (!installer) fail(`${need} Install it, and put its initdb on the PATH.`);

  const needsSudo = !isRoot && installer.manager !== "brew";
  const command = needsSudo ? `sudo sh -c '${installer.command}'` : installer.command;
  const mayInstall = !needsSudo || succeeds("sudo --non-interactive true");
  if (!mayInstall || !run(command)) fail(`${need} Install it with:\n\n  ${command}\n`);
  if (!findBinaries()) {
    fail(`${need} This system's own is older: see https://www.postgresql.org/download/`);
  }
}

installDependencies();
if (!run("npm run --silent build")) fail("The build failed.");
await installPostgres();
