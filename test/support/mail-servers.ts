import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAIL_SERVERS } from "../../scripts/mail-servers.mjs";
import { listenOnLoopback } from "./loopback.js";
import { until } from "./until.js";

export const MAIL_PASSWORD = "password-of-the-desk";
export const MAIL_TOKEN = "token-of-the-desk";
export const hasMailServers = fs.existsSync(MAIL_SERVERS);

const NOBODY = 65534;

/**
 * Exim and Dovecot on loopback, never as root. Exim has no transport to another host: it puts mail
 * for NAME@mail.test in the folder that Dovecot shows to the user NAME, and refuses other domains.
 */
export async function startMailServers({ delivers = true } = {}) {
  const dir = fs.mkdtempSync(join(tmpdir(), "waybill-mail-"));
  // A copy, since `nobody` may not be let into the clone.
  const root = join(dir, "root");
  fs.cpSync(MAIL_SERVERS, root, { recursive: true, verbatimSymlinks: true });
  const isRoot = process.getuid() === 0;
  const [uid, gid] = isRoot ? [NOBODY, NOBODY] : [process.getuid(), process.getgid()];
  const [smtp, smtps, plainSmtp, imap, imaps] = await freePorts(5);
  const ports = { smtp, smtps, plainSmtp, imap, imaps };
  const files = {
    passwd: `Debian-exim:x:${uid}:${gid}::${dir}:/bin/false\n`,
    group: `Debian-exim:x:${gid}:\n`,
    "exim.conf": eximSettings(dir, ports, delivers),
    "dovecot.conf": dovecotSettings(dir, ports, uid, gid),
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(dir, name), text);
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=mail.test
    -addext subjectAltName=IP:127.0.0.1,DNS:localhost -keyout key.pem -out cert.pem`;
  execFileSync("openssl", request.split(/\s+/), { cwd: dir, stdio: "ignore" });
  fs.mkdirSync(join(dir, "mail"));
  relocateModules(root, dir);
  if (isRoot) execFileSync("chown", ["-hR", `${uid}:${gid}`, dir]);

  const libraries = ["lib", "usr/lib", "usr/lib/dovecot/modules"]
    .map((it) => join(root, it))
    .filter((it) => fs.existsSync(it))
    .flatMap((it) => fs.readdirSync(it).map((name) => join(it, name)));
  const eximAccount = {
    LD_PRELOAD: "libnss_wrapper.so",
    NSS_WRAPPER_PASSWD: join(dir, "passwd"),
    NSS_WRAPPER_GROUP: join(dir, "group"),
  };
  let output = "";
  const start = (more, program, ...words) => {
    const env = { LD_LIBRARY_PATH: libraries.join(":"), ...more };
    const child = spawn(join(root, program), words, { cwd: dir, env, uid, gid });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (it) => (output += it));
    return child;
  };
  const dovecot = [join(root, "usr/sbin/dovecot"), "-F", "-c", join(dir, "dovecot.conf")];
  const children = [
    start(eximAccount, "usr/sbin/exim4", "-C", join(dir, "exim.conf"), "-bdf"),
    // Dovecot would itself run doveconf so, from where it is installed.
    start(
      {},
      "usr/bin/doveconf",
      "-f",
      "service=master",
      ...dovecot.slice(2),
      "-m",
      "master",
      "-e",
      ...dovecot,
    ),
  ];
  const ended = children.map((child) => once(child, "exit"));
  const kill = () => children.forEach((child) => child.kill());
  process.once("exit", kill);
  const stop = async () => {
    kill();
    await Promise.all(ended);
    fs.rmSync(dir, { recursive: true, maxRetries: 5 });
  };
  await until(async () => (await isListening(smtp)) && isListening(imap), 20_000).catch(
    async () => {
      await stop();
      throw new Error(`The mail servers did not start: ${output}`);
    },
  );

  const ca = fs.readFileSync(join(dir, "cert.pem"), "utf8");
  const folderOf = (user) => join(dir, "mail", user);
  let users = 0;
  let placed = 0;
  return {
    ports,
    stop,
    folderOf,
    output: () => output,
    /** Gives the name of a new user, who has an empty folder. */
    addUser() {
      const user = `user${++users}`;
      for (const part of ["", "tmp", "new", "cur"]) {
        fs.mkdirSync(join(folderOf(user), part));
        fs.chownSync(join(folderOf(user), part), uid, gid);
      }
      return user;
    },
    /** For a binding that sends and receives as this user. */
    settings: (user) => ({
      smtp: `smtp://127.0.0.1:${smtp}`,
      imap: `imaps://127.0.0.1:${imaps}`,
      from: `Desk <${user}@mail.test>`,
      user,
      passwordSecret: "mail",
      pollSeconds: 0.1,
      ca,
    }),
    /** The Message-IDs of all that Exim has accepted. */
    taken: () => fs.readFileSync(join(dir, "exim-main.log"), "utf8").match(/(?<= <= .* id=)\S+/g),
    /** What Exim has delivered to a user who has not signed in. */
    received(user) {
      const folder = join(folderOf(user), "new");
      const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
      return names.map((name) => fs.readFileSync(join(folder, name)));
    },
    /** Puts a mail in a user's folder, as Exim would. */
    place(user, text, receivedAt = new Date()) {
      const at = (...path) => join(folderOf(user), ...path);
      const name = `${1e9 + ++placed}.placed`;
      fs.writeFileSync(at("tmp", name), text);
      fs.chownSync(at("tmp", name), uid, gid);
      fs.utimesSync(at("tmp", name), receivedAt, receivedAt);
      fs.renameSync(at("tmp", name), at("new", name));
    },
  };
}

/** `unknown` and `busy` are refused. Mail for a user with no folder is taken, and then bounces. */
const eximSettings = (dir, ports, delivers) => `
primary_hostname = mail.test
local_interfaces = 127.0.0.1
daemon_smtp_ports = ${ports.smtp} : ${ports.smtps} : ${ports.plainSmtp}
tls_on_connect_ports = ${ports.smtps}
tls_advertise_hosts = \${if eq{$received_port}{${ports.plainSmtp}}{}{*}}
tls_certificate = ${dir}/cert.pem
tls_privatekey = ${dir}/key.pem
tls_verify_certificates =
exim_path = ${dir}/root/usr/sbin/exim4
spool_directory = ${dir}/spool
log_file_path = ${dir}/exim-%s.log
pid_file_path = ${dir}/exim.pid
notifier_socket =
keep_environment = ^LD_ : ^NSS_WRAPPER_
deliver_drop_privilege
host_lookup =
queue_only = ${!delivers}
smtp_accept_max = 200
smtp_accept_queue_per_connection = 0
message_size_limit = 2M
acl_smtp_rcpt = recipient

begin acl
recipient:
  deny !domains = mail.test
  deny local_parts = unknown
    message = no such user
  defer local_parts = busy
    message = try later
  accept

begin routers
local:
  driver = accept
  local_part_suffix = +*
  local_part_suffix_optional
  local_parts = dsearch;${dir}/mail
  transport = maildir

begin transports
maildir:
  driver = appendfile
  directory = ${dir}/mail/$local_part_data
  maildir_format
  return_path_add
  user = Debian-exim

begin authenticators
PLAIN:
  driver = plaintext
  server_condition = \${if eq{$auth3}{${MAIL_PASSWORD}}}
XOAUTH2:
  driver = plaintext
  server_condition = \${if match{$auth1}{auth=Bearer ${MAIL_TOKEN}}}
`;

const dovecotSettings = (dir, ports, uid, gid) => `
protocols = imap
listen = 127.0.0.1
base_dir = ${dir}/run
state_dir = ${dir}/state
libexec_dir = ${dir}/root/usr/lib/dovecot
log_path = /dev/stderr
import_environment = LD_LIBRARY_PATH
default_login_user = ${nameOf("-un", uid)}
default_internal_user = ${nameOf("-un", uid)}
default_internal_group = ${nameOf("-gn", uid)}
first_valid_uid = 1
ssl_cert = <${dir}/cert.pem
ssl_key = <${dir}/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:${dir}/mail/%n
passdb {
  driver = static
  args = password=${MAIL_PASSWORD} nodelay=y
}
passdb {
  driver = static
  args = password=${MAIL_TOKEN} nodelay=y
}
userdb {
  driver = static
  args = uid=${uid} gid=${gid} home=${dir}/mail/%n
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${ports.imap}
  }
  inet_listener imaps {
    port = ${ports.imaps}
  }
}
`;

/** Dovecot's TLS module is at a path that no setting changes. The copy gets one of equal length. */
function relocateModules(root, dir) {
  const installed = "/usr/lib/dovecot/modules";
  const library = join(root, "usr/lib/dovecot/libdovecot.so.0");
  const fromBaseDir = "../modules".padStart(installed.length, "./");
  const bytes = fs.readFileSync(library, "latin1");
  fs.writeFileSync(library, bytes.replaceAll(`${installed}\0`, `${fromBaseDir}\0`), "latin1");
  fs.symlinkSync(join(root, installed), join(dir, "modules"));
}

const nameOf = (option, uid) => String(execFileSync("id", [option, String(uid)])).trim();

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer());
  const ports = await Promise.all(servers.map((server) => listenOnLoopback(server)));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}
