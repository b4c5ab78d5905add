// One case with a wide `each`, of code tasks and of waits, through the library on PostgreSQL. The
// time is from the first message to the completion. For `moves`, it is that of one message which
// moves the deadline of every branch. Usage: [--most ITEMS], by default 10000.
import { strictEqual } from "node:assert";
import { parseArgs } from "node:util";
import { start } from "../../dist/src/app/index.js";
import { folderWith } from "../../test/support/folder.js";
import { ownCluster } from "../../test/support/postgres.js";
import { median, printTable } from "../report.mjs";

const most = Number(
  parseArgs({ options: { most: { type: "string", default: "10000" } } }).values.most,
);

const fan = (name, step) => `
  workflow ${name}(width: Int) for RUN owner R on failure hold {
    outcome DONE
    each parts = item in range(1, width) join all { ${step} after 1d { fail "late" } }
    set case.total = sum(parts)
    complete DONE
  }`;
const dir = folderWith({
  "each.way": `
    case RUN key id { id: Text, total: Int = 0, days: Int = 1 }
    message Tasks for RUN { id: Text, width: Int }
    message Waits for RUN { id: Text, width: Int }
    message Moves for RUN { id: Text, width: Int }
    message Delay for RUN { id: Text, days: Int }
    message Part for RUN { id: Text, item: Int }
    role R { reads days, owner "bench", writes total }
    skill Echo(item: Int) -> Int { executor code }
    ${fan("TASKS", "task echoed = Echo(item: item) yield echoed")}
    ${fan("WAITS", "wait part = Part { where it.item == item } yield part.item")}
    ${fan("MOVES", "sleep until = 1d * case.days yield item")}
    process P for RUN on failure hold {
      begin on Tasks as run { start TASKS(width: run.width) }
      begin on Waits as run { start WAITS(width: run.width) }
      begin on Moves as run { start MOVES(width: run.width) }
      rule delay on Delay as delay { set case.days = delay.days }
      rule finish when reached(TASKS.DONE) or reached(WAITS.DONE) { complete }
    }`,
  "waybill.config.mjs": "export default { handlers: { Echo: ({ item }) => item } };",
});

const cluster = await ownCluster();
const app = await start({ dir, databaseUrl: cluster.url });
const completions = app.events({ kinds: ["PROCESS_COMPLETED"] });
let runs = 0;

/** A message is taken only when the work before it is done, so a second one marks the end. */
async function timeMove(id, width) {
  const delay = (days) => app.publish({ message: "Delay", payload: { id, days } });
  await app.publish({ message: "Moves", payload: { id, width } });
  await delay(1);
  const began = performance.now();
  await delay(2);
  await delay(2);
  return (performance.now() - began) / 1000;
}

async function time(message, width) {
  const id = `run${++runs}`;
  if (message === "Moves") return timeMove(id, width);
  const began = performance.now();
  await app.publish({ message, payload: { id, width } });
  for (let first = 1; message === "Waits" && first <= width; first += 1000) {
    const items = Array.from(
      { length: Math.min(1000, width - first + 1) },
      (_, index) => first + index,
    );
    await Promise.all(items.map((item) => app.publish({ message: "Part", payload: { id, item } })));
  }
  await completions.next();
  const seconds = (performance.now() - began) / 1000;
  strictEqual((await app.case("RUN", id)).facts.total, (width * (width + 1)) / 2);
  return seconds;
}

try {
  const rows = [];
  for (const message of ["Tasks", "Waits", "Moves"]) {
    await time(message, 1000);
    for (let items = 1000, previous; items <= most; items *= 10) {
      const seconds = median([
        await time(message, items),
        await time(message, items),
        await time(message, items),
      ]);
      rows.push({
        each: message.toLowerCase(),
        items,
        ms: seconds * 1000,
        "times the row above": previous ? seconds / previous : "",
      });
      previous = seconds;
    }
  }
  printTable(rows);
} finally {
  await app.stop();
  await cluster.remove();
}
