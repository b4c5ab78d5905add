import { expect } from "chai";
import { folderWith } from "../support/folder.js";
import { freshDatabase } from "../support/postgres.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import { installPack } from "./installed.js";
import { bindErp, invoiced, invoicesPack, LOOPBACK } from "./invoices.js";

const SECRET = "account 4711";

/** By the name of a loop: the statements that only it needs, and the code that they are to fail with. */
const BREAKS = {
  "the outbox": ["delete on waybill.arrivals", "55000"],
  "the photo downloader": ["update on waybill.inbox", "53100"],
  "the feed's sequencer": ["update on waybill.commits", "P0001"],
  "the job queue": ["update on graphile_worker._private_jobs", "42501"],
};

describe("background work that keeps failing @long", () => {
  const receiver = useReceivers();
  let site;
  afterEach(() => site.close());

  const probe = async ({ url }) => {
    const response = await fetch(`${url}/readyz`);
    return { ...(await response.json()), status: response.status };
  };
  const untilBlamed = (server, reasons) =>
    until(async () => {
      const { status, reason } = await probe(server);
      return status === 503 && reasons.every((it) => reason.includes(it)) && reason;
    }, 40_000);

  it("is named by /readyz, with no data, until it works again", async () => {
    site = await installPack(await freshDatabase(), invoicesPack(), LOOPBACK);
    const unlistening = { WAYBILL_LISTEN_URL: `postgresql://a@b/c?host=${folderWith()}` };
    const [erp, server, deaf] = await Promise.all([
      receiver(),
      site.serve(),
      site.serve(["--only", "api"], unlistening),
    ]);
    site.url = server.url;
    await bindErp(site, erp);
    await site.sql(`create function refuse() returns trigger language plpgsql
      as $$ begin raise '${SECRET}' using errcode = tg_argv[0]; end $$`);
    for (const [statements, code] of Object.values(BREAKS)) {
      await site.sql(
        `create trigger refuse before ${statements} execute function refuse('${code}')`,
      );
    }
    await site.sql("alter table waybill.origin rename to misplaced");
    await site.publish("Placed", { no: "A" });

    const reason = await untilBlamed(server, [
      ...Object.entries(BREAKS).map(([name, [, code]]) => `${name} keeps failing (${code})`),
      "the scheduler keeps failing (42P01)",
    ]);
    expect(reason).not.to.include(SECRET);
    expect(server.stderr()).to.include("the photo downloader keeps failing (53100)");
    await untilBlamed(deaf, ["LISTEN keeps failing (ENOENT)"]);

    await site.sql("drop function refuse cascade; alter table waybill.misplaced rename to origin");
    await until(async () => (await probe(server)).status === 200);
    await until(() => invoiced(erp).includes("A"));
  });
});
