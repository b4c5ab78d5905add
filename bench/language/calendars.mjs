// What a calendar's functions cost over ten days and over ten years, with each input checked. The
// first call also asks Temporal for the changes of the clocks, which are then remembered.
import { compile } from "../../dist/src/compiler/compile.js";
import { link } from "../../dist/src/rules/link.js";
import { median } from "../report.mjs";

const CALLS = 2000;
const DAY_MS = 86_400_000;
const START = Date.UTC(2030, 0, 1);

const dateAfter = (days) => new Date(START + days * DAY_MS).toISOString().slice(0, 10);
const HOLIDAYS = Array.from({ length: 200 }, (_, index) => `"${dateAfter(index * 19)}"`);

/** Each with its last argument for a span of so many days. */
const FUNCTIONS = [
  ["addWorkingTime", "Instant", "Duration", "Instant", (days) => `PT${Math.round(days * 5.4)}H`],
  ["workingTime", "Instant", "Instant", "Duration", (days) => `${dateAfter(days)}T09:00:00Z`],
  ["addWorkingDays", "Date", "Int", "Date", (days) => Math.round(days * 0.68)],
  ["workingDays", "Date", "Date", "Int", dateAfter],
];

function microseconds(work, times) {
  const before = process.cpuUsage();
  for (let done = 0; done < times; done++) work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / times;
}

for (const zone of ["Asia/Ho_Chi_Minh", "Europe/Berlin"]) {
  for (const row of FUNCTIONS) {
    const [name, first, second, result] = row.map(String);
    const spanOf = row.at(-1);
    const text = `
      calendar C "${zone}" { open mon..fri "08:00".."12:00", "13:00".."17:00"  closed ${HOLIDAYS.join()} }
      function f(a: ${first}, b: ${second}) -> ${result} = ${name}(a, b, C)`;
    const linked = link(compile([{ path: "calendar.way", text }]).program);
    const a = first === "Date" ? dateAfter(0) : `${dateAfter(0)}T09:00:00Z`;
    const [tenDays, tenYears] = [10, 3653].map((days) => {
      const input = { a, b: spanOf(days) };
      return () => linked.call("f", input, START);
    });
    const firstCallMs = Math.round(microseconds(tenYears, 1) / 1000);
    const rounds = Array.from({ length: 9 }, () =>
      [tenDays, tenYears].map((call) => microseconds(call, CALLS)),
    );
    const [short, long] = [0, 1].map((at) => median(rounds.map((round) => round[at])));
    const [tenDaysUs, tenYearsUs, ratio] = [short, long, long / short].map((it) =>
      Number(it.toFixed(1)),
    );
    console.log(JSON.stringify({ zone, name, tenDaysUs, tenYearsUs, ratio, firstCallMs }));
  }
}
