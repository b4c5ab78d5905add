// The application around the workflow: a route for messages, one for reviews, and a WebSocket.
// A bearer's token is taken as its name, so a key costs nothing to check.
import { readFileSync } from "node:fs";
import { DBOS } from "@dbos-inc/dbos-sdk";
import Fastify from "fastify";
import { WebSocketServer } from "ws";
import { z } from "zod";
import { launchDbos } from "../../workflows/engines/launch-dbos.mjs";
import { booking } from "./booking.js";
import { pool, screens, show } from "./steps.js";

const [text, instant] = [z.string().min(1), z.iso.datetime()];
const boxes = z.array(z.object({ number: text, size: z.enum(["D20", "D40"]) }));
const PAYLOADS = {
  Requested: z.object({ bookingNo: text, email: text, lane: text, voyageNo: text, etd: instant }),
  Packed: z.object({ bookingNo: text, boxes }),
  Document: z.object({ bookingNo: text, kind: text }),
  VoyageMoved: z.object({ voyage: text, etd: instant }),
  EquipmentEvent: z.object({
    container: text,
    equipmentEventTypeCode: text,
    eventDateTime: instant,
  }),
};

const callerOf = ({ headers }) => headers.authorization.replace("Bearer ", "");

function send(bookingNo: string, message: string, payload: object, key: string) {
  return DBOS.send(bookingNo, { message, payload, at: Date.now() }, "in", key);
}

// A later message must find the booking once these have been answered. So the routes write what it
// is found by, and the workflow does not.
async function begin(facts) {
  const insert = "insert into bookings values ($1, $2) on conflict do nothing";
  const { rowCount } = await pool.query(insert, [facts.bookingNo, facts]);
  await DBOS.startWorkflow(booking, { workflowID: facts.bookingNo })(facts);
  if (rowCount > 0) show(facts, facts);
}

async function noteContainers({ bookingNo, boxes }) {
  await pool.query(
    `with gone as (delete from containers where booking_no = $1 and container <> all($2))
     insert into containers select unnest($2::text[]), $1
     on conflict (container) do update set booking_no = $1`,
    [bookingNo, boxes.map(({ number }) => number)],
  );
}

async function findBookings(payload, caller: string): Promise<string[]> {
  const find = async (sql: string, ...values: string[]) =>
    (await pool.query(`select booking_no from ${sql}`, values)).rows.map((row) => row.booking_no);
  const { bookingNo, container, voyage } = payload;
  if (container) return find("containers where container = $1", container);
  if (voyage) return find("bookings where live and facts ->> 'voyageNo' = $1", voyage);
  if (caller === "clerk") return [bookingNo];
  return find("bookings where booking_no = $1 and facts ->> 'customer' = $2", bookingNo, caller);
}

const app = Fastify();

app.post<{ Body: { message: string; payload: object; id: string } }>(
  "/messages",
  async (request, reply) => {
    const { message, id } = request.body;
    const payload = PAYLOADS[message].parse(request.body.payload);
    const caller = callerOf(request);
    if (message === "Requested") {
      await begin({ ...payload, customer: caller });
      return {};
    }
    if (message === "Packed") await noteContainers(payload);
    const found = await findBookings(payload, caller);
    const key = `${payload.container ?? payload.voyage ?? caller} ${id}`;
    await Promise.all(found.map((bookingNo) => send(bookingNo, message, payload, key)));
    return reply.code(found.length > 0 ? 200 : 404).send({});
  },
);

app.post<{ Body: { id: string; version: number } }>("/approvals", async (request, reply) => {
  const { id, version } = request.body;
  if (callerOf(request) !== "clerk") return reply.code(403).send({});
  const { rows } = await pool.query(
    "update reviews set decided_by = $3 where (booking_no, version) = ($1, $2) returning candidate",
    [id, version, callerOf(request)],
  );
  if (rows.length === 0) return reply.code(409).send({});
  await send(id, "Approved", { freight: rows[0].candidate }, "approval");
  return {};
});

new WebSocketServer({ server: app.server }).on("connection", (socket, request) => {
  const tell = (news: object) => socket.send(JSON.stringify(news));
  screens.on(callerOf(request), tell);
  socket.on("close", () => screens.off(callerOf(request), tell));
});

await pool.query(readFileSync(new URL("schema.sql", import.meta.url), "utf8"));
await launchDbos(process.env.DATABASE_URL);
process.send(await app.listen({ host: "127.0.0.1", port: 0 }));
process.once("disconnect", () => process.exit());
