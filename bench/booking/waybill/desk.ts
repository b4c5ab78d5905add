import { setTimeout as sleep } from "node:timers/promises";
import type { Unchecked } from "../../../test/support/unchecked.js";
import { APPROVE, PUBLISH } from "../../installation/operations.js";
import type { Desk } from "../drive.js";

/**
 * Gives the data of a GraphQL request by that shipper, or else by an admin, or throws with the
 * text of its errors. It may repeat any request of the desk's until one is answered.
 */
export type Ask = (query: string, variables: object, party?: string) => Promise<Unchecked>;

const POLL_MS = 200;
const DEPARTURES = `query ($voyageNo: JSON) {
  cases(type: "BOOKING", facts: { voyageNo: $voyageNo }) { nodes { facts } }
}`;
const REVIEW_OF = `query ($bookingNo: String!) {
  tasks(caseType: "BOOKING", caseKey: [$bookingNo], kinds: [REVIEW]) {
    nodes { review { id version candidate } }
  }
}`;
const DECISION = "query ($id: ID!) { review(id: $id) { decision } }";

/** Waybill through GraphQL. It waits by polling, and so needs no connection to last. */
export function waybillDesk(ask: Ask): Desk {
  return {
    publish: ({ party, ...input }) => ask(PUBLISH, { input }, party),

    moved: ({ voyageNo, moved }) =>
      poll(async () => {
        const { nodes } = (await ask(DEPARTURES, { voyageNo })).cases;
        return nodes.every(({ facts }) => Date.parse(facts.etd) === Date.parse(moved));
      }),

    review: ({ bookingNo }) =>
      poll(async () => (await ask(REVIEW_OF, { bookingNo })).tasks.nodes[0]?.review),

    async approve({ id, version }) {
      try {
        await ask(APPROVE, { id, version });
      } catch (error) {
        // The repeat of a decision whose answer was lost is a CONFLICT.
        if ((await ask(DECISION, { id })).review?.decision !== "APPROVE") throw error;
      }
    },
  };
}

async function poll<Found>(look: () => Promise<Found>): Promise<Found> {
  for (;;) {
    const found = await look();
    if (found) return found;
    await sleep(POLL_MS);
  }
}
