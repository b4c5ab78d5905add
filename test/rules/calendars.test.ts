import { expect } from "chai";
import { SimulatedTables } from "../../src/authoring/simulated-tables.js";
import { pureScope } from "../../src/rules/scope.js";
import { durationToMs, msToDuration } from "../../src/values/duration.js";
import { dice } from "../support/random/dice.js";
import { forSeeds } from "../support/random/seeds.js";
import { linkSource, NOW } from "./source.js";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const FUNCTIONS = `
  function add(a: Instant, b: Duration) -> Instant = addWorkingTime(a, b, C)
  function time(a: Instant, b: Instant) -> Duration = workingTime(a, b, C)
  function shift(a: Date, b: Int) -> Date = addWorkingDays(a, b, C)
  function days(a: Date, b: Date) -> Int = workingDays(a, b, C)
  function open(a: Instant, b: Int?) -> Bool = isOpen(a, C)`;

function calendar(zone, clauses) {
  const linked = linkSource(`calendar C "${zone}" { ${clauses} } ${FUNCTIONS}`);
  return (name, a, b = null) => linked.call(name, { a, b }, NOW).result;
}

describe("a calendar", () => {
  const office = calendar(
    "Asia/Ho_Chi_Minh",
    `open mon..fri "08:00".."12:00", "13:00".."17:00"  open sat "08:00".."12:00"
     open "2030-01-27" "08:00".."17:00"  open "2030-02-05" "09:00".."10:00"
     closed "2030-02-01".."2030-02-07", "2030-04-30"`,
  );
  const local = (text) => new Date(`2030-${text}+07:00`).toISOString().replace(".000", "");

  it("includes the start of a span and not its end", () => {
    const times = ["07:59:59.999", "08:00", "11:59:59.999", "12:00"];
    const open = times.map((time) => office("open", local(`01-02T${time}`)));
    expect(open).to.eql([false, true, true, false]);
  });

  it("lets a dated `open` win over `closed`, and that over weekdays", () => {
    const times = ["01-27T12:30", "02-04T09:30", "02-05T09:30", "02-05T10:30", "02-08T10:30"];
    const open = times.map((time) => office("open", local(time)));
    expect(open).to.eql([true, false, true, false, true]);
  });

  it("adds time up to the nearest instant, in either direction", () => {
    expect(office("add", local("01-02T08:00"), "PT8H")).to.equal(local("01-02T17:00"));
    expect(office("add", local("01-02T17:00"), "-PT8H")).to.equal(local("01-02T08:00"));
    expect(office("add", local("01-06T03:00"), "PT0S")).to.equal(local("01-06T03:00"));
    expect(office("add", local("01-31T16:00"), "PT3H")).to.equal(local("02-08T09:00"));
  });

  it("takes 0 working days as the first open day, and never counts the date itself otherwise", () => {
    const shifted = [0, 1, -1].map((n) => office("shift", "2030-01-06", n));
    expect(shifted).to.eql(["2030-01-07", "2030-01-07", "2030-01-05"]);
    expect(office("shift", "2030-01-07", 0)).to.equal("2030-01-07");
    expect(office("days", "2030-01-14", "2030-01-07")).to.equal(-6);
  });

  it("says so when it has no more open time", () => {
    const fair = calendar("UTC", `open "2030-03-01".."2030-03-02" "09:00".."10:00"`);
    const error = "C is not open for that long";
    expect(fair("add", "2030-01-01T00:00:00Z", "PT2H")).to.equal("2030-03-02T10:00:00Z");
    expect(() => fair("add", "2030-01-01T00:00:00Z", "PT3H")).to.throw(error);
    expect(() => fair("add", "2030-01-01T00:00:00Z", "-PT1H")).to.throw(error);
    expect(() => fair("shift", "2030-03-02", 1)).to.throw(error);
    expect(() => office("shift", "2030-03-02", -Number.MAX_SAFE_INTEGER)).to.throw(error);
  });

  it("agrees with real time over all the years, if it never closes", () => {
    const always = calendar("Europe/Berlin", `open mon..sun "00:00".."24:00"`);
    const [first, last] = ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"];
    const whole = msToDuration(Date.parse(last) - Date.parse(first));
    expect(always("time", first, last)).to.equal(whole);
    expect(always("add", last, `-${whole}`)).to.equal(first);
  });

  it("takes further closed dates from a table, under its dated hours", () => {
    const linked = linkSource(`table Off key day { day: Date }  calendar C "UTC" {
      open mon..sun "08:00".."09:00"  open "2030-01-03" "08:00".."08:30"  closed Off }`);
    const tables = new SimulatedTables();
    const hours = (closed) => {
      tables.load(
        linked,
        "Off",
        closed.map((day) => ({ day })),
        NOW,
      );
      const linkedCalendar = linked.calendar("C", pureScope(NOW, undefined, tables));
      return linkedCalendar.timeBetween(NOW, NOW + 4 * DAY) / 3_600_000;
    };
    expect([hours([]), hours(["2030-01-03", "2030-01-02"])]).to.eql([3.5, 2.5]);
  });
});

/** Each with a date on which its clocks change. */
const CHANGES = [
  ["Europe/Berlin", "2030-03-31"],
  ["Europe/Berlin", "2030-10-27"],
  ["Europe/Berlin", "2345-10-28"],
  ["America/New_York", "2030-11-03"],
  ["America/Santiago", "2030-04-07"],
  ["America/Havana", "2030-03-10"],
  ["Australia/Lord_Howe", "2030-04-06"],
  ["Africa/Casablanca", "2029-12-30"],
  ["Pacific/Apia", "2011-12-30"],
];
const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const EDGES = [0, 30, 60, 75, 105, 120, 135, 150, 180, 195, 240, 540, 1020, 1380, 1410, 1440];
const WINDOW = 6 * 1440;
const dateOf = (time) => new Date(time).toISOString().slice(0, 10);
const instantOf = (time) => new Date(time).toISOString().replace(".000", "");

/** What the clocks show at each minute around a change, by Intl alone. None changes within a quarter of an hour. */
function clocksAround(zone, date) {
  const start = Date.parse(date) - 3 * DAY;
  const format = new Intl.DateTimeFormat("sv", {
    timeZone: zone,
    dateStyle: "short",
    timeStyle: "short",
  });
  const quarters = Array.from({ length: WINDOW / 15 }, (_, index) =>
    Date.parse(`${format.format(start + index * 15 * MINUTE)}Z`),
  );
  const shown = quarters.flatMap((time) =>
    Array.from({ length: 15 }, (_, at) => time + at * MINUTE),
  );
  expect(shown.at(-1) - shown[0], `${zone} changes`).not.to.equal((WINDOW - 1) * MINUTE);
  return { start, shown };
}

function randomCalendar(random, start) {
  const someHours = () => {
    const edges = EDGES.filter(() => random.chance(40));
    const spans = edges
      .slice(1)
      .map((end, at) => [edges[at], end])
      .filter(() => random.chance(60));
    return spans.length > 0 ? spans : [[120, 180]];
  };
  const clock = (minute) => `"${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, "0")}"`;
  const written = (spans) => spans.map((span) => span.map(clock).join("..")).join(", ");
  const someDates = () => {
    const from = start + random.below(6) * DAY;
    return [from, from + random.below(2) * DAY].map(dateOf);
  };
  const week = WEEKDAYS.map((_, day) => (day === 0 || random.chance(75) ? someHours() : []));
  const closed = Array.from({ length: random.below(3) }, someDates);
  const dated = random.chance(50) ? [[...someDates(), someHours()]] : [];
  const text = [
    ...week.map((spans, day) =>
      spans.length > 0 ? `open ${WEEKDAYS[day]} ${written(spans)}` : "",
    ),
    ...closed.map(([from, to]) => `closed "${from}".."${to}"`),
    ...dated.map(
      ([from, to, spans]) => `open "${String(from)}".."${String(to)}" ${written(spans)}`,
    ),
  ].join("\n");
  const known = new Map();
  const findHours = (midnight) => {
    const holds = ([from, to]) => from <= dateOf(midnight) && dateOf(midnight) <= to;
    return (
      dated.find(holds)?.[2] ?? (closed.some(holds) ? [] : week[new Date(midnight).getUTCDay()])
    );
  };
  const hoursOn = (midnight) =>
    known.get(midnight) ?? known.set(midnight, findHours(midnight)).get(midnight);
  return { text, hoursOn };
}

describe("a random calendar, around a change of the clocks", () => {
  for (const [zone, date] of CHANGES) {
    it(`agrees with a count of the minutes, in ${zone} on ${date}`, () => {
      const { start, shown } = clocksAround(zone, date);
      return forSeeds(6, (seed) => {
        const random = dice(seed);
        const { text, hoursOn } = randomCalendar(random, start);
        const call = calendar(zone, text);
        const open = shown.map((time) => {
          const minute = (time % DAY) / MINUTE;
          return hoursOn(time - minute * MINUTE).some(
            ([from, to]) => from <= minute && minute < to,
          );
        });
        const at = (minute) => instantOf(start + minute * MINUTE);
        const pick = () =>
          random.chance(50) ? random.below(WINDOW) : 3600 + 15 * random.below(150);
        for (let round = 0; round < 20; round++) {
          const [a, b] = [pick(), pick()];
          const [low, high] = [Math.min(a, b), Math.max(a, b)];
          const minutes = open.slice(low, high).filter(Boolean).length * (b < a ? -1 : 1) + 0;
          const why = `from ${at(a)} to ${at(b)} in\n${text}\n`;
          expect(call("open", at(a)), why).to.equal(open[a]);
          expect(durationToMs(call("time", at(a), at(b))), why).to.equal(minutes * MINUTE);
          const end = b < a ? open.indexOf(true, b) : open.lastIndexOf(true, b - 1) + 1;
          const added = call("add", at(a), msToDuration(minutes * MINUTE));
          expect(added, why).to.equal(at(minutes === 0 ? a : end));
        }

        const days = Array.from({ length: 80 }, (_, index) => start + (index - 40) * DAY);
        const openDays = days.filter((day) => hoursOn(day).length > 0);
        const [from, n] = [start + random.below(6) * DAY, random.below(7) - 3];
        const later = openDays.filter((day) => (n === 0 ? day >= from : day > from));
        const wanted =
          n < 0 ? openDays.filter((day) => day < from).at(n) : later[Math.max(n - 1, 0)];
        expect(call("shift", dateOf(from), n), text).to.equal(dateOf(wanted));
        const before = openDays.filter((day) => day < from).length;
        expect(call("days", dateOf(days[0]), dateOf(from)), text).to.equal(before);
      });
    });
  }
});
