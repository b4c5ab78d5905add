import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { startEmbeddedPostgres } from "../../src/app/postgres/embedded.js";
import { isPostgresRunning } from "../../src/app/postgres/postmaster.js";
import { folderWith } from "../support/folder.js";
import { freshDatabase, query } from "../support/postgres.js";

describe("the embedded PostgreSQL", () => {
  const parent = folderWith();
  const data = join(parent, "a long name, with 'quotes' and $igns ".repeat(4), "data");
  let server;

  /** Starts the cluster from another process, writes `note`, and kills that process. */
  async function writeAndDie(note) {
    const script = `
      import { startEmbeddedPostgres } from "./src/app/postgres/embedded.js";
      import { query } from "./test/support/postgres.js";
      const { url, pid } = await startEmbeddedPostgres(process.argv[1]);
      await query(url, "insert into notes values ('${note}')");
      process.send(pid);`;
    const options = ["--import=tsx/esm", "--input-type=module", "-e", script, data];
    const child = spawn(process.execPath, options, { stdio: [0, 1, 2, "ipc"] });
    const [pid] = await once(child, "message");
    child.kill("SIGKILL");
    await once(child, "exit");
    return pid;
  }

  const hasNote = async (note) =>
    (await query(server.url, "select from notes where note = $1", [note])).length === 1;

  before(async () => {
    server = await startEmbeddedPostgres(data);
    await query(server.url, "create table notes (note text)");
  });
  after(() => server.stop());

  it("runs on a long path under a private folder, which stays private", () => {
    expect(isPostgresRunning(server.pid)).to.equal(true);
    expect(statSync(parent).mode & 0o777).to.equal(0o700);
  });

  it("is durable, and listens only on a socket that others cannot reach", async () => {
    const names = ["fsync", "synchronous_commit", "listen_addresses"];
    const sql = "select current_setting(name) as value from unnest($1::text[]) name";
    const values = (await query(server.url, sql, [names])).map((row) => row.value);
    expect(values).to.deep.equal(["on", "on", ""]);
    expect(statSync(new URL(server.url).searchParams.get("host")).mode & 0o777).to.equal(0o700);
  });

  it("refuses a second owner and goes on serving the first", async () => {
    const error = await startEmbeddedPostgres(data).catch((thrown) => thrown);
    expect(error.message).to.include(`Another Waybill is using the data in ${data}`);
    expect(await query(server.url, "select 1 as one")).to.deep.equal([{ one: 1 }]);
  });

  it("takes over the server that a killed owner left running, and stops it", async () => {
    const { url } = server;
    await server.stop();
    const pid = await writeAndDie("orphaned");
    server = await startEmbeddedPostgres(data);
    expect(server).to.include({ pid, url });
    expect(await hasNote("orphaned")).to.equal(true);
    await server.stop();
    expect(isPostgresRunning(pid)).to.equal(false);
  });

  it("keeps what was committed when the owner and the server are both killed", async () => {
    await server.stop();
    process.kill(await writeAndDie("crashed"), "SIGKILL");
    server = await startEmbeddedPostgres(data);
    expect(await hasNote("crashed")).to.equal(true);
  });

  it("gives each test a database of its own", async () => {
    const [first, second] = await Promise.all([freshDatabase(), freshDatabase()]);
    await query(first, "create table notes ()");
    expect(await query(second, "select to_regclass('notes') as found")).to.eql([{ found: null }]);
  });
});
