import { setTimeout as sleep } from "node:timers/promises";
import { graphql } from "../../test/support/cli.js";
import { PUBLISH_MANY, WATCHED } from "../api/populate.js";

const SAMPLES = 6;
const TICK_MS = 100;
/** A move makes three events, and a booking about fifteen. */
const MOVES_IN_A_TICK = 30;

const COUNT_EVENTS = `
  window.received = 0;
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", () => received++);
    }
  }`;

async function keepBusy(server, signal: AbortSignal) {
  const sending = [];
  for (let tick = 0, due = Date.now(); !signal.aborted; tick++) {
    const inputs = Array.from({ length: MOVES_IN_A_TICK }, (_, index) => ({
      message: "Moved",
      payload: { no: `W${(tick * MOVES_IN_A_TICK + index) % WATCHED}`, sentAt: tick + 1 },
    }));
    const booked = { message: "Booked", payload: { no: `N${tick}`, customer: "large" } };
    sending.push(graphql(server, PUBLISH_MANY, { inputs: [...inputs, booked] }));
    await sleep((due += TICK_MS) - Date.now());
  }
  await Promise.all(sending);
}

/** What the control room holds, after a collection, as events stream in. */
export async function watchMemory(server, open, seconds: number) {
  const page = await open({ script: COUNT_EVENTS });
  await page.getByText("Live", { exact: true }).waitFor();
  const tools = await page.context().newCDPSession(page);
  const stop = new AbortController();
  const busy = keepBusy(server, stop.signal);
  const rows = [];
  const started = Date.now();
  for (let sample = 1, before = { events: 0, at: started }; sample <= SAMPLES; sample++) {
    await sleep(started + (sample * seconds * 1000) / SAMPLES - Date.now());
    await tools.send("HeapProfiler.collectGarbage");
    const now = { events: await page.evaluate("received"), at: Date.now() };
    rows.push({
      seconds: Math.round((now.at - started) / 1000),
      "events/s received": (1000 * (now.events - before.events)) / (now.at - before.at),
      "heap, MB": (await tools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20,
      "DOM nodes": (await tools.send("Memory.getDOMCounters")).nodes,
    });
    before = now;
  }
  stop.abort();
  await busy;
  await page.close();
  return rows;
}
