// Writes the dump. Run it in a built checkout of release 0.2.0, with this folder copied there.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { freshDatabase, mochaHooks } from "../../support/postgres.js";
import { dump } from "../backup.js";
import { installPack } from "../installed.js";
import { INSPECTED, MESSAGES } from "./messages.js";

const site = await installPack(await freshDatabase(), import.meta.dirname);
try {
  await site.serve(["--only", "api"]);
  for (const [index, { message, payload, id }] of MESSAGES.entries()) {
    await site.publish(message, payload, id);
    if (index > 0) continue;
    const [claim] = await site.ask('mutation { claimTasks(skills: ["Inspect"]) { leaseToken } }');
    await site.ask(
      "mutation ($leaseToken: String!, $result: JSON) { completeTask(leaseToken: $leaseToken, result: $result) { id } }",
      { ...claim, result: INSPECTED },
    );
  }
  const names = `subject: "Lê Văn", party: "Việt"`.normalize("NFD");
  await site.ask(`mutation { createKey(${names}, roles: ["HAULIER"]) { id } }`);
  const sql = dump(site.databaseUrl).replace(
    /^(\\(un)?restrict|SET transaction_timeout) .*\n/gm,
    "",
  );
  writeFileSync(join(import.meta.dirname, "0.2.0.sql.gz"), gzipSync(sql));
} finally {
  await site.close();
  await mochaHooks.afterAll();
}
