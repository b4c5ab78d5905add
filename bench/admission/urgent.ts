import { strictEqual } from "node:assert";
import type { Installation } from "../installation/install.js";
import { median, printTable } from "../report.mjs";
import { call, claim } from "./calls.js";

const WIDTH = 10;
const CLAIMS = 50;

/** The cost of a claim with few tasks waiting and with many, and whether an urgent one is next. */
export async function urgent({ serve, connect, sql }: Installation, { tasks }) {
  const client = await connect(await serve("api"));
  const fill = (count) => call(client, count / WIDTH, () => ({ skill: "Queued", width: WIDTH }));
  async function measure() {
    const [{ count }] = await sql("select count(*) from waybill.tasks where state = 'PLANNED'");
    const times = [];
    for (let done = 0; done < CLAIMS; done++) {
      const began = performance.now();
      await claim(client, "Queued");
      times.push(performance.now() - began);
    }
    await call(client, 1, () => ({ skill: "Queued", rush: 1 }));
    const [{ taskId }] = await claim(client, "Queued");
    const { task } = await client.get("query ($id: ID!) { task(id: $id) { priority } }", {
      id: taskId,
    });
    strictEqual(task.priority, 1, "the urgent task was not the next");
    return { "tasks waiting": Number(count), "median ms for a claim": median(times) };
  }
  // The first round only warms the server up.
  await fill(100 + CLAIMS);
  await measure();
  const few = await measure();
  await fill(tasks);
  printTable([few, await measure()]);
}
