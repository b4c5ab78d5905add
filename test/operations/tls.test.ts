import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect } from "chai";
import { migrate } from "../../src/app/database.js";
import { prepareCluster, runProgram, SUPERUSER } from "../../src/app/postgres/cluster.js";
import { waybill } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { query } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { faultsOf, installPack } from "./installed.js";
import { bindErp, invoiced, invoicesPack, LOOPBACK } from "./invoices.js";

const HAS_OPENSSL = spawnSync("openssl", ["version"]).status === 0;

/** A private CA, and the server's certificate, which is for 127.0.0.1 alone. */
function makeCertificates({ folder, account }) {
  const request = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
  for (const words of [
    "-subj /CN=authority -keyout ca.key -out ca.pem",
    "-subj /CN=database -keyout server.key -out server.crt -CA ca.pem -CAkey ca.key " +
      "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
  ]) {
    execFileSync("openssl", `${request} ${words}`.split(" "), { cwd: folder, stdio: "pipe" });
  }
  chmodSync(join(folder, "server.key"), 0o600);
  if (account) chownSync(join(folder, "server.key"), account.uid, account.gid);
  return join(folder, "ca.pem");
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const title = "a server that demands TLS and captures changes";
(HAS_OPENSSL ? describe : describe.skip)(HAS_OPENSSL ? title : `${title} (needs openssl)`, () => {
  const receiver = useReceivers();
  let server, exited, port, trusting, site;
  const urlWith = (parameters, host = "127.0.0.1") =>
    `postgresql://${SUPERUSER}@${host}:${port}/postgres?${parameters}`;
  const refusalOf = (url) =>
    migrate(url).then(
      () => expect.fail("It connected"),
      (error) => error.message,
    );

  before(async () => {
    const cluster = await prepareCluster(join(folderWith(), "postgres"));
    trusting = `sslmode=verify-full&sslrootcert=${makeCertificates(cluster)}`;
    writeFileSync(join(cluster.folder, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
    port = await freePort();
    const settings = [
      `port=${port}`,
      "listen_addresses=127.0.0.1",
      "unix_socket_directories=",
      "ssl=on",
      "wal_level=logical",
    ];
    server = runProgram(
      cluster,
      "postgres",
      settings.flatMap((setting) => ["-c", setting]),
    );
    exited = once(server, "exit");
    await until(() => query(urlWith(trusting), "select").catch(() => false));
  });
  after(async () => {
    await site?.close();
    server.kill("SIGINT");
    await exited;
  });

  it("is refused until its CA is named, and the error says how", async () => {
    expect(await refusalOf(urlWith("sslmode=verify-full"))).to.include("&sslrootcert=");
    expect(await refusalOf(urlWith(""))).to.include("no encryption");
    expect(await refusalOf(urlWith("sslrootcert=/none/ca.pem"))).to.include("/none/ca.pem");
  });

  it("is checked under `sslmode=require` too, and not under `no-verify`", async () => {
    const env = { DATABASE_URL: urlWith("sslmode=require") };
    expect((await waybill(["db", "verify"], { env })).stderr).to.include("If a private CA");
    expect(await query(urlWith("sslmode=no-verify"), "show ssl")).to.deep.equal([{ ssl: "on" }]);
  });

  it("is refused under a name that its certificate lacks", async () => {
    expect(await refusalOf(urlWith(trusting, "localhost"))).to.include("does not match");
  });

  it("serves and sends, and its changes can be read", async () => {
    const url = urlWith(trusting);
    await query(url, "create publication capture for all tables");
    await query(url, "select pg_create_logical_replication_slot('capture', 'pgoutput')");
    site = await installPack(url, invoicesPack(), LOOPBACK);
    const [erp, served] = await Promise.all([receiver(), site.serve()]);
    await bindErp(site, erp);
    for (const message of ["Placed", "Paid"]) await site.publish(message, { no: "A" });
    await site.completed(1);
    expect(invoiced(erp)).to.deep.equal(["A"]);
    expect(faultsOf(served)).to.deep.equal([]);
    const changes = await site.sql(`select data from pg_logical_slot_get_binary_changes(
      'capture', null, null, 'proto_version', '1', 'publication_names', 'capture')`);
    expect(changes.some(({ data }) => data.includes("PROCESS_COMPLETED"))).to.equal(true);
  });
});
