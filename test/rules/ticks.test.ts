import { expect } from "chai";
import fc from "fast-check";
import { nextTick } from "../../src/rules/ticks/next-tick.js";

const MINUTE = 60_000;

function ticks(cron, zone, from, to) {
  const found = [];
  for (let at = from; (at = nextTick({ cron, zone }, at)) <= to;) found.push(at);
  return found;
}

/** The local time of each minute in the two days around a change, counted as if it were UTC. */
function minutesAround(zone, change) {
  const format = new Intl.DateTimeFormat("sv", {
    timeZone: zone,
    dateStyle: "short",
    timeStyle: "short",
  });
  return Array.from({ length: 2 * 24 * 60 }, (_, n) => {
    const at = Date.parse(change) + (n - 24 * 60) * MINUTE;
    return { at, local: Date.parse(`${format.format(at).replace(" ", "T")}Z`) };
  });
}

describe("the ticks of a cron text", () => {
  const CHANGES = [
    ["Europe/Berlin", "2030-03-31T01:00Z"],
    ["Europe/Berlin", "2030-10-27T01:00Z"],
    ["America/Santiago", "2024-09-08T04:00Z"],
    ["America/Santiago", "2024-04-07T03:00Z"],
    ["Australia/Lord_Howe", "2030-04-06T15:00Z"],
    ["Australia/Lord_Howe", "2030-10-05T15:30Z"],
    ["Pacific/Apia", "2011-12-30T10:00Z"],
    ["Asia/Ho_Chi_Minh", "2030-01-01T00:00Z"],
  ];
  for (const [zone, change] of CHANGES) {
    it(`agree with a walk through the minutes around ${change} in ${zone}`, () => {
      const [first, ...rest] = minutesAround(zone, change);
      const some = (values) => fc.subarray(values, { minLength: 1 });
      const hours = fc.option(some([0, 1, 2, 3, 23]), { freq: 3 });
      const property = fc.property(some([0, 15, 30, 59]), hours, (minutes, hours) => {
        const matches = (local) =>
          minutes.includes(new Date(local).getUTCMinutes()) &&
          (!hours || hours.includes(new Date(local).getUTCHours()));
        let reached = first.local;
        const expected = rest.filter(({ local }) => {
          let fires = !hours && matches(local);
          while (reached < local) fires = matches((reached += MINUTE)) || fires;
          return fires;
        });
        const found = ticks(
          `${minutes.join()} ${hours?.join() ?? "*"} * * *`,
          zone,
          first.at,
          rest.at(-1).at,
        );
        expect(found).to.eql(expected.map(({ at }) => at));
      });
      fc.assert(property, { seed: 17, numRuns: 8 });
    });
  }

  it("come on just the days that the text names, over the years", () => {
    const DAYS = {
      "0 0 29 2 *": (day) => day.getUTCMonth() === 1 && day.getUTCDate() === 29,
      "0 0 1,30,31 * *": (day) => [1, 30, 31].includes(day.getUTCDate()),
      "0 0 */10 * *": (day) => day.getUTCDate() % 10 === 1,
      "0 0 L * *": (day) => new Date(+day + 1440 * MINUTE).getUTCDate() === 1,
      "0 0 13 * fri": (day) => day.getUTCDate() === 13 || day.getUTCDay() === 5,
      "0 0 * * 7": (day) => day.getUTCDay() === 0,
      "0 0 * * mon#1": (day) => day.getUTCDay() === 1 && day.getUTCDate() <= 7,
    };
    const start = Date.UTC(2029, 11, 31);
    const days = Array.from({ length: 1200 }, (_, n) => new Date(start + (n + 1) * 1440 * MINUTE));
    for (const [cron, fires] of Object.entries(DAYS)) {
      const found = ticks(cron, "UTC", start, +days.at(-1)).map((at) => new Date(at));
      expect(found, cron).to.eql(days.filter(fires));
    }
  });
});
