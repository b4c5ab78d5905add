import { isDeepStrictEqual as equal } from "node:util";
import { checkFacts, checkMails } from "../../../bench/booking/check.js";
import { indexBy } from "../checks.js";

const RESUMING_SECONDS = 10;
const TICK_MS = 2000;

function* failureOf(check: () => void) {
  try {
    check();
  } catch (error) {
    yield error.message;
  }
}

/** Each compares what callers were `told` with what is `stored`, and yields what is wrong. */
export const CHECKS = {
  *"no answered message is lost"({ told, stored }) {
    const ids = new Set(stored.dispatchIds);
    for (const id of told.dispatchIds) if (!ids.has(id)) yield id;
  },

  *"no answered decision is lost"({ told, stored }) {
    const ids = new Set(stored.approvedIds);
    for (const id of told.approvedIds) if (!ids.has(id)) yield id;
  },

  *"every booking ends, with the right facts"({ told, stored }) {
    const cases = indexBy(stored.bookings, "no");
    for (const voyage of told.voyages) {
      yield* failureOf(() => checkFacts(voyage, (no) => cases.get(no)?.facts));
    }
    for (const { no, states } of stored.bookings) {
      if (states.some((state) => state !== "COMPLETED")) yield `${no} is ${states.join()}`;
    }
  },

  "each mail is sent once, in order": ({ told, mails }) =>
    failureOf(() => checkMails(told.voyages, mails)),

  *"each tick fires once, in order"({ stored: { ticks } }) {
    if (ticks.length < 2) yield `There were ${ticks.length} ticks`;
    for (const [index, tick] of ticks.slice(1).entries()) {
      if (Date.parse(tick) - Date.parse(ticks[index]) !== TICK_MS) {
        yield `${tick} follows ${ticks[index]}`;
      }
    }
  },

  *"subscribers get just the events that are stored, once and in order"({ told, stored }) {
    for (const stream of told.streams) {
      const index = stored.events.findIndex((event, place) => !equal(event, stream[place]));
      if (index >= 0)
        yield `Event ${index} is ${JSON.stringify([stored.events[index], stream[index]])}`;
    }
  },

  "nobody has to act": ({ stored }) => stored.trouble,

  "db verify is clean": ({ stored }) => stored.violations,

  "no process crashes or logs an error, and no caller gets one": ({ complaints }) => complaints,

  *[`work resumes within ${RESUMING_SECONDS} s of the new primary`]({ faults }) {
    for (const { kind, resumedSeconds } of faults) {
      if (!(resumedSeconds <= RESUMING_SECONDS)) yield `${kind}: ${resumedSeconds} s`;
    }
  },
};

/** For each check, in their order, a harm that it must notice. */
const HARMS = [
  ({ told, stored }) =>
    stored.dispatchIds.splice(stored.dispatchIds.indexOf(told.dispatchIds[0]), 1),
  ({ stored }) => stored.approvedIds.pop(),
  ({ stored }) => stored.bookings[0].facts.gateIns.pop(),
  ({ mails }) => mails.push(mails[0]),
  ({ stored }) => stored.ticks.push(stored.ticks.at(-1)),
  ({ told }) => told.streams[0].splice(1, 1),
  ({ stored, damaged }) => (stored.trouble = damaged.trouble),
  ({ stored, damaged }) => (stored.violations = damaged.violations),
  ({ complaints, damaged }) => complaints.push(...damaged.complaints),
  ({ faults }) => (faults[0].resumedSeconds += RESUMING_SECONDS + 1),
];

export function* blindChecks(run) {
  for (const [index, [name, check]] of Object.entries(CHECKS).entries()) {
    const harmed = structuredClone(run);
    HARMS[index](harmed);
    if ([...check(harmed)].length === 0) yield name;
  }
}
