import { FEED_HEAD } from "../../../src/store/feed/sequence.js";
import { install } from "../../installation/install.js";
import { type Client, clientOf } from "../../installation/client.js";
import { APPROVE } from "../../installation/operations.js";
import { closedLoop } from "../../workflows/workloads.mjs";
import { type Message, packingOf, requestOf } from "../drive.js";
import type { Engine, Setting } from "../engine.js";
import { isPacked, quietVoyageOf } from "../voyage.js";
import { copyOcean } from "./pack.js";
import { setUpOcean } from "./set-up.js";

const ENV = { WAYBILL_EGRESS_ALLOW: "127.0.0.1" };
const VOYAGES_SEEDED_AT_ONCE = 500;
const IS_LIVE = `exists (
  select from waybill.processes p where (p.tenant, p.case_id) = (c.tenant, c.id) and p.live
)`;
/** Under load the writer of report entries rests, and so looks idle. */
const ENTRIES_BEHIND = `
  select from waybill.report_head r, ${FEED_HEAD} f where r.position < f.position`;

/** `waybill serve` with its default settings: one process, or `apart`, an API and a worker. */
export async function openWaybill(setting: Setting, { apart = false } = {}): Promise<Engine> {
  const { databaseUrl, defer, now, mailUrl } = setting;
  const installation = await install(databaseUrl, defer, copyOcean());

  // The seeding has a server of its own, so that it adds nothing to the memory that is measured.
  const seeder = await installation.serve(undefined, ENV);
  const admin = await installation.connect(seeder);
  const keys = await setUpOcean(admin.get, now, mailUrl);
  keys.set(undefined, admin.env.WAYBILL_KEY);
  const connectAll = ({ url }) =>
    new Map([...keys].map(([party, key]) => [party, clientOf(url, key)]));
  const closeAll = (clients: Map<string, Client>) =>
    Promise.all([...clients.values()].map((client) => client.close()));
  const seeding = connectAll(seeder);
  await seed(seeding, setting);
  await closeAll(seeding);
  await seeder.stop();

  const server = await installation.serve(apart ? "api" : undefined, ENV);
  const worker = apart && (await installation.serve("worker", ENV));
  const clients = connectAll(server);
  defer(() => closeAll(clients));
  const clerk = clients.get(undefined);
  await clerk.follow("REVIEW_OPENED", "caseKey task { review { id version candidate } }", (event) =>
    setting.reviewOpened(event.caseKey[0], event.task.review),
  );
  for (const [party, client] of clients) {
    if (client === clerk) continue;
    await client.follow("FACTS_CHANGED", "cursor caseKey data", ({ caseKey, data: { facts } }) => {
      // The notice that a booking has become the shipper's has no facts.
      if (Object.keys(facts).length > 0) setting.changed(party, caseKey[0], facts);
    });
  }

  const bookings = async (columns: string, condition: string) =>
    installation.sql(
      `select ${columns} from waybill.cases c where type = 'BOOKING' and ${condition}`,
    );
  return {
    pids: worker ? { API: server.pid, worker: worker.pid } : { server: server.pid },
    publish: ({ party, message, payload, id }) => clients.get(party).publish(message, payload, id),
    approve: ({ id, version }) => clerk.get(APPROVE, { id, version }),
    ended: async () => (await bookings("facts", `not ${IS_LIVE}`)).map(({ facts }) => facts),
    countLive: async () => Number((await bookings("count(*)", IS_LIVE))[0].count),
    isBehind: async () => (await installation.sql(ENTRIES_BEHIND)).length > 0,
    verify: () => installation.run(["db", "verify"]),
  };
}

/** The quiet bookings are really published, each shipper's in batches. */
async function seed(clients: Map<string, Client>, { quietVoyages, now }: Setting) {
  async function publishAll(messages: Message[]) {
    const batches = new Map<string, object[]>();
    for (const { party, ...input } of messages) {
      batches.set(party, [...(batches.get(party) ?? []), input]);
    }
    const queue = [...batches];
    await closedLoop(8, { count: queue.length }, (index) =>
      clients.get(queue[index][0]).publishMany(queue[index][1]),
    );
  }

  for (let first = 0; first < quietVoyages; first += VOYAGES_SEEDED_AT_ONCE) {
    const length = Math.min(VOYAGES_SEEDED_AT_ONCE, quietVoyages - first);
    const voyages = Array.from({ length }, (_, index) => quietVoyageOf(first + index, now));
    await publishAll(
      voyages.flatMap((voyage) => voyage.bookings.map((booking) => requestOf(voyage, booking))),
    );
    const packed = voyages.filter((_, index) => isPacked(first + index));
    await publishAll(packed.flatMap(({ bookings }) => bookings.map(packingOf)));
  }
}
