import { expect } from "chai";
import { HANDLERS, useInstallation } from "../runtime/installation.js";
import { freshDatabase } from "../support/postgres.js";
import { until } from "../support/until.js";

describe("frames that have ended", () => {
  let url;
  before(async () => (url = await freshDatabase()));
  const site = useInstallation(() => url);
  const vacuumed = async () => {
    const text = "select relname from pg_stat_user_tables where vacuum_count > 0 order by 1";
    return (await site.sql(text)).map(({ relname }) => relname).join(" ");
  };

  it("are vacuumed once there are many, and not before", async () => {
    const node = await site.node({ handlers: HANDLERS });
    await node.publish("Spread", { id: "few", width: 20 });
    await site.completed();
    expect(await vacuumed()).to.equal("");

    for (let n = 0; n < 6; n++) await node.publish("Spread", { id: `c${n}`, width: 200 });
    await until(async () => (await vacuumed()) === "frames");
    await site.completed(7);
  });
});
