import { ok, strictEqual } from "node:assert";
import { ownCluster, query } from "../../test/support/postgres.js";
import { startReceiver } from "../../test/support/receiver.js";
import { until } from "../../test/support/until.js";
import { cpuMs, databaseCpuMs, databaseMemoryMb } from "../installation/usage.js";
import { bookingOf, checkChanges, checkFacts, checkMails, type Mail } from "./check.js";
import { type Desk, driveVoyage, type OpenReview } from "./drive.js";
import type { Engine, Setting } from "./engine.js";
import { type Booking, BOOKINGS_PER_VOYAGE, type Voyage, voyageOf } from "./voyage.js";

const LONGEST_WAIT_MS = 120_000;

export type Trial = Awaited<ReturnType<typeof startTrial>>;

/** One engine on a new PostgreSQL, with its subscribers and a receiver for its mail. */
export async function startTrial(
  open: (setting: Setting) => Promise<Engine>,
  liveBookings: number,
  defer: Setting["defer"],
) {
  const now = Date.now();
  const quietVoyages = Math.ceil(liveBookings / BOOKINGS_PER_VOYAGE);
  const voyages: Voyage[] = [];
  const mails: Mail[] = [];
  const underWay = new Map<string, ReturnType<typeof watch>>();

  const cluster = await ownCluster();
  defer(() => cluster.remove());
  const receiver = await startReceiver(({ headers, json }) => {
    const mail = { to: headers["waybill-to"], text: json.text };
    receiver.requests.length = 0;
    mails.push(mail);
    if (mail.text.startsWith("The freight")) underWay.get(bookingOf(mail))?.billed.resolve();
  });
  defer(() => receiver.close());

  const engine = await open({
    databaseUrl: cluster.url,
    defer,
    now,
    quietVoyages,
    mailUrl: receiver.url,
    reviewOpened: (bookingNo, review) => underWay.get(bookingNo).review.resolve(review),
    changed(party, bookingNo, facts) {
      const watched = underWay.get(bookingNo);
      strictEqual(party, watched?.booking.customer, `${party} was told of ${bookingNo}`);
      watched.changes.push(facts);
      if ("demurrage" in facts) watched.charged.resolve();
    },
  });
  const desk: Desk = {
    ...engine,
    // Both engines answer the move only once its bookings have it.
    moved: async () => {},
    review: ({ bookingNo }) => underWay.get(bookingNo).review.promise,
  };

  const sql = (text: string, values?: unknown[]) => query(cluster.url, text, values);
  const [{ pid: backend }] = await sql(
    "select pid from pg_stat_activity where backend_type = 'checkpointer'",
  );

  return {
    pids: engine.pids,
    sql,
    isBehind: async () => (await engine.isBehind?.()) ?? false,
    databaseMemoryMb: () => databaseMemoryMb(backend),

    /** The processor time so far, in milliseconds. */
    cpu: () => ({
      node: Object.values(engine.pids).reduce((sum, pid) => sum + cpuMs(pid), 0),
      postgres: databaseCpuMs(backend),
    }),

    /** Ends when each booking's bill has come, and its shipper has been told its demurrage. */
    async runVoyage() {
      const voyage = voyageOf(voyages.length, now);
      voyages.push(voyage);
      const watched = voyage.bookings.map(watch);
      for (const one of watched) underWay.set(one.booking.bookingNo, one);
      const stalled = setTimeout(
        () => ok(false, `${voyage.voyageNo} has stalled`),
        LONGEST_WAIT_MS,
      );
      await driveVoyage(desk, voyage);
      for (const { booking, changes, billed, charged } of watched) {
        await Promise.all([billed.promise, charged.promise]);
        checkChanges(voyage, booking, changes);
        underWay.delete(booking.bookingNo);
      }
      clearTimeout(stalled);
    },

    /** Checks all that was sent and stored. */
    async check() {
      const quiet = quietVoyages * BOOKINGS_PER_VOYAGE;
      await until(async () => (await engine.countLive()) === quiet, LONGEST_WAIT_MS);
      const ended = new Map((await engine.ended()).map((facts) => [facts.bookingNo, facts]));
      strictEqual(ended.size, voyages.length * BOOKINGS_PER_VOYAGE);
      for (const voyage of voyages) checkFacts(voyage, (bookingNo) => ended.get(bookingNo));
      checkMails(voyages, mails);
      await engine.verify?.();
    },
  };
}

function watch(booking: Booking) {
  const changes: object[] = [];
  return { booking, changes, review: awaited<OpenReview>(), billed: awaited(), charged: awaited() };
}

function awaited<Value = void>() {
  let resolve: (value: Value) => void;
  const promise = new Promise<Value>((given) => (resolve = given));
  return { promise, resolve };
}

/** Runs `work`, and then what it has deferred, last first. */
export async function withCleanUps<Result>(work: (defer: Setting["defer"]) => Promise<Result>) {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await work((cleanUp) => void cleanUps.push(cleanUp));
  } finally {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  }
}
