// Runs a copy of dsl/shipment on a throwaway database, with bookings in several states.
// On a terminal, or with --stay, it leaves one for you to finish. Otherwise it finishes that itself.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { book, YOURS } from "./demonstration/bookings.mjs";
import { clientFor, until } from "./demonstration/client.mjs";

const PACK = "dsl/shipment";
const WAYBILL = "dist/src/cli/main.js";
const BOOKINGS = `{ cases(type: "BOOKING") { nodes {
  key facts processInstances { state workflowInstances { nodes { workflow endedAt } } }
} } }`;

async function bookingsOf(api) {
  const rows = (await api.ask(BOOKINGS)).nodes.map(
    ({ key, facts, processInstances: [process] }) => {
      const live = process.workflowInstances.nodes.filter(({ endedAt }) => !endedAt);
      const working = live.map(({ workflow }) => workflow).join(", ");
      return [key[0], { customer: facts.customer, state: process.state, working }];
    },
  );
  return Object.fromEntries(rows.reverse());
}

/** A bill needs two people, so the demonstration is the first of them. */
async function prepareBills(drafter) {
  for (const review of await drafter.reviews()) {
    // Someone in the console may have got there first.
    if (review.step === "prepared")
      await drafter.decide(review, { decision: "APPROVE" }).catch(() => {});
  }
}

async function leaveItToThem({ url, key, databaseUrl }, drafter) {
  console.log(`
The pack's copy:   ${pack}
Its database:      ${databaseUrl}
Open the console:  ${url}/#key=${key}

${YOURS.bookingNo} waits for you in the Inbox:
  1. The seal's number was mistyped. Read it off the photo, and save the correction.
  2. Its bill of lading then comes to be signed. Approve it, and the booking completes.

Press Ctrl-C to stop.`);
  while (!isInterrupted) await Promise.all([prepareBills(drafter).catch(() => {}), sleep(200)]);
}

async function finishIt({ databaseUrl }, api, drafter) {
  const { bookingNo, ...correction } = YOURS;
  console.log(`\nA clerk corrects the seal of ${bookingNo} from its photo, and signs its bill.`);
  await api.decide(await api.awaitReview(bookingNo, "checked"), {
    decision: "CORRECT",
    correction,
  });
  await api.awaitReview(bookingNo, "prepared");
  await prepareBills(drafter);
  await api.decide(await api.awaitReview(bookingNo, "signed"), { decision: "APPROVE" });
  await until(async () => (await bookingsOf(api))[bookingNo].state === "COMPLETED");
  console.log(`${bookingNo} has completed.\n\n$ waybill db verify`);
  const env = { ...process.env, DATABASE_URL: databaseUrl };
  execFileSync(process.execPath, [WAYBILL, "db", "verify"], { env, stdio: "inherit" });
  console.log("\nTo do this yourself, in the console: npm start -- --stay");
}

async function demonstrate(server) {
  let opening = "";
  const keep = (chunk) => (opening += chunk);
  server.stderr.on("data", keep);
  const { value: ready } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (ready === undefined) throw new Error(`Waybill did not start.\n${opening}`);
  // What it has said so far is the list of what it deployed.
  server.stderr.off("data", keep).pipe(process.stderr);
  const app = JSON.parse(ready);
  const api = clientFor(app);
  const { drafter } = await book(api);
  console.log(`Waybill is running ${PACK}, with these made-up bookings:`);
  console.table(await bookingsOf(api));
  const isWatched = process.stdin.isTTY && process.stdout.isTTY && !process.env.CI;
  if (isWatched || process.argv.includes("--stay")) await leaveItToThem(app, drafter);
  else await finishIt(app, api, drafter);
  console.log(`To work on it, with data that is kept: npx waybill dev ${PACK}`);
}

// The demonstration never writes to a database that is in use for something else, nor to the pack.
delete process.env.DATABASE_URL;
let isInterrupted = false;
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => (isInterrupted = true));
const [pack, data] = ["pack", "data"].map((name) =>
  mkdtempSync(join(tmpdir(), `waybill-${name}-`)),
);
cpSync(PACK, pack, { recursive: true });
const words = [WAYBILL, "dev", pack, "--data", data, "--port", "0", "--json"];
const server = spawn(process.execPath, words, { stdio: ["ignore", "pipe", "pipe"] });
const stopped = once(server, "exit");
try {
  await demonstrate(server);
} catch (error) {
  if (!isInterrupted) throw error;
} finally {
  // Ctrl-C reaches the server too, and a second signal would cut its draining short.
  await Promise.race([stopped, sleep(isInterrupted ? 2000 : 0)]);
  server.kill();
  await stopped;
  for (const folder of [pack, data]) rmSync(folder, { recursive: true, force: true });
}
