// Runs copies of dsl/shipment and dsl/ocean on throwaway databases, with bookings in several states.
// On a terminal, or with --stay, it leaves one for you to finish. Otherwise it finishes that itself.
import { setTimeout as sleep } from "node:timers/promises";
import { book, YOURS } from "./demonstration/bookings.mjs";
import { clientFor, until } from "./demonstration/client.mjs";
import { bookOcean } from "./demonstration/ocean.mjs";
import { serveCopyOf, verify } from "./demonstration/pack-server.mjs";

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

async function leaveItToThem({ url, key, databaseUrl, pack }, drafter, ocean) {
  console.log(`
The pack's copy:   ${pack}
Its database:      ${databaseUrl}
Open the console:  ${url}/#key=${key}

${YOURS.bookingNo} waits for you in the Inbox:
  1. The seal's number was mistyped. Read it off the photo, and save the correction.
  2. Its bill of lading then comes to be signed. Approve it, and the booking completes.

The ocean bookings: ${ocean.url}/#key=${ocean.key}
As their shipper:   ${ocean.url}/#key=${ocean.shipperKey}
  1. As the shipper, in a private window, open Publish and book with Requested.
  2. In the ocean console, publish VoyageMoved, and see the cut-offs of that voyage's bookings move.

Press Ctrl-C to stop.`);
  while (!isInterrupted) await Promise.all([prepareBills(drafter).catch(() => {}), sleep(200)]);
}

async function finishIt(app, api, drafter) {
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
  console.log(`${bookingNo} has completed.\n`);
  verify(app);
  console.log("\nTo do this yourself, in the console: npm start -- --stay");
}

async function demonstrate(shipment, ocean) {
  const api = clientFor(shipment);
  const { drafter } = await book(api);
  console.log("Waybill is running dsl/shipment, with these made-up bookings:");
  console.table(await bookingsOf(api));
  const shipperKey = await bookOcean(ocean);
  const isWatched = process.stdin.isTTY && process.stdout.isTTY && !process.env.CI;
  if (isWatched || process.argv.includes("--stay")) {
    await leaveItToThem(shipment, drafter, { ...ocean, shipperKey });
  } else {
    await finishIt(shipment, api, drafter);
  }
  console.log("To work on a pack, with data that is kept: npx waybill dev dsl/ocean");
}

let isInterrupted = false;
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => (isInterrupted = true));
const servers = ["dsl/shipment", "dsl/ocean"].map(serveCopyOf);
try {
  await demonstrate(...(await Promise.all(servers.map(({ ready }) => ready))));
} catch (error) {
  if (!isInterrupted) throw error;
} finally {
  await Promise.all(servers.map((server) => server.stop(isInterrupted)));
}
