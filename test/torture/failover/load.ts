import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "graphql-ws";
import { WebSocket } from "ws";
import { driveVoyage } from "../../../bench/booking/drive.js";
import { voyageOf } from "../../../bench/booking/voyage.js";
import { type Ask, waybillDesk } from "../../../bench/booking/waybill/desk.js";
import type { Unchecked } from "../../support/unchecked.js";
import { clientOf, isUnknown, PUBLISH } from "../client.js";
import type { Supervised } from "../supervised.js";

/** The longest that a caller thinks before each request, which keeps the load light. */
const THINKING_MS = 300;

export const EVENT = "cursor kind caseKey at";
const EVENTS = `subscription ($after: String) { events(after: $after) { ${EVENT} } }`;

/** Each tick runs a task, since the bookings have none to run for seconds at a time. */
export const MORE_PROGRAM = `
case CLOCK key name { name: Text, ticks: [Instant] = [] }
message Tick for CLOCK { name: Text, at: Instant }
role KEEPER { owner "keeper" }
workflow PROBE() for CLOCK owner KEEPER on failure hold {
  outcome DONE
  task probe = ReserveSlot(container: "NONE")
  complete DONE
}
process PROBING for CLOCK on failure hold {
  begin on Tick { start PROBE() }
  rule finish when reached(PROBE.DONE) { complete }
}
process TICKING for CLOCK {
  begin on Tick as first { set case.ticks += first.at }
  rule note on Tick as next { set case.ticks += next.at }
}
schedule SECONDS "*/2 * * * * *" in "UTC" catch up as tick { publish Tick(name: "only", at: tick) }
`;

/** Shippers, clerks and a subscriber at each API. They note what they are told. */
export class Load {
  readonly told = { voyages: [], dispatchIds: [], approvedIds: [], streams: [] };
  /** By API: when it last answered a message, and the time of the last event that it passed on. */
  readonly heard = new Map<Supervised, { answeredAt: number; eventAt: number }>();
  partyKeys = new Map<string, string>();
  private isFeeding = true;
  private readonly lanes: Promise<void>[] = [];

  constructor(
    private readonly key: string,
    private readonly complain: (complaint: string) => void,
    private readonly signal: AbortSignal,
  ) {}

  /** Repeats a request until its outcome is known. */
  askerOf(api: Supervised): Ask {
    return async (query, variables, party) => {
      const client = clientOf(api, party ? this.partyKeys.get(party) : this.key);
      const { value, code, message } = await client.insist(query, variables, this.signal);
      if (code) throw new Error(`${code}: ${message}`);
      return { [/\{\s*(\w+)/.exec(query)[1]]: value };
    };
  }

  start(api: Supervised, now: number, cursor: string): void {
    this.heard.set(api, { answeredAt: 0, eventAt: 0 });
    this.lanes.push(this.book(api, now).catch((error) => this.complain(error.stack)));
    void this.listen(api, cursor);
  }

  /** Lets the voyages that have begun end. */
  async finish(): Promise<void> {
    this.isFeeding = false;
    await Promise.all(this.lanes);
  }

  private async book(api: Supervised, now: number): Promise<void> {
    const { told } = this;
    const askNow = this.askerOf(api);
    const think = () => sleep(Math.random() * THINKING_MS);
    const desk = waybillDesk((...request) => think().then(() => askNow(...request)));
    const publish = async ({ party, ...input }: Unchecked) => {
      await think();
      told.dispatchIds.push((await askNow(PUBLISH, { input }, party)).publish.dispatch.id);
      this.heard.get(api).answeredAt = Date.now();
    };
    const approve = (review) => desk.approve(review).then(() => told.approvedIds.push(review.id));
    while (this.isFeeding) {
      const voyage = voyageOf(told.voyages.length, now);
      told.voyages.push(voyage);
      await driveVoyage({ ...desk, publish, approve }, voyage);
    }
  }

  /** It resumes from its last cursor whenever its stream ends. */
  private async listen(api: Supervised, first: string): Promise<void> {
    const events = [];
    this.told.streams.push(events);
    const refused = ([{ extensions, message }]: Unchecked) => {
      if (!isUnknown(extensions)) this.complain(`A subscriber got ${extensions.code}: ${message}`);
    };
    for (; !this.signal.aborted; await sleep(250)) {
      const socket = createClient({
        url: `${api.url?.replace("http", "ws")}/graphql`,
        webSocketImpl: WebSocket,
        connectionParams: { authorization: `Bearer ${this.key}` },
        retryAttempts: 0,
      });
      try {
        const variables = { after: events.at(-1)?.cursor ?? first };
        for await (const item of socket.iterate<Unchecked>({ query: EVENTS, variables })) {
          if (item.errors) throw item.errors;
          events.push(item.data.events);
          this.heard.get(api).eventAt = Date.parse(item.data.events.at);
        }
      } catch (error) {
        if (Array.isArray(error)) refused(error);
      }
      await Promise.allSettled([socket.dispose()]);
    }
  }
}
