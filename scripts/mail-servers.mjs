// Dovecot and Exim, against which e-mail is tested. Debian's packages are unpacked and not
// installed: that needs no root, starts no service and leaves the machine's own mail alone.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const MAIL_SERVERS = fileURLToPath(
  new URL("../node_modules/.cache/mail-servers", import.meta.url),
);

/** Exim wants an account of its own, which nss_wrapper makes up for it. */
const PACKAGES = ["dovecot-core", "dovecot-imapd", "exim4-daemon-light", "libnss-wrapper"];

export function unpackMailServers() {
  if (existsSync(MAIL_SERVERS)) return;
  const work = `${MAIL_SERVERS}-download`;
  mkdirSync(join(work, "lists/partial"), { recursive: true });
  const run = (program, ...words) =>
    execFileSync(program, words, { cwd: work, encoding: "utf8", stdio: "pipe" });
  const own = ["-o", `Dir::State::Lists=${work}/lists`, "-o", `Dir::Cache=${work}`];
  const apt = (...words) => run("apt-get", ...own, ...words);
  try {
    apt("update");
    const plan = apt("install", "--simulate", "--no-install-recommends", ...PACKAGES);
    const libraries = plan.match(/(?<=^Inst )lib\S+/gm) ?? [];
    apt("download", ...new Set([...PACKAGES, ...libraries]));
    for (const file of readdirSync(work).filter((name) => name.endsWith(".deb"))) {
      run("dpkg-deb", "--extract", file, "root");
    }
    renameSync(join(work, "root"), MAIL_SERVERS);
  } finally {
    rmSync(work, { recursive: true });
  }
}
