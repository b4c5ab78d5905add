// A tariff with two ranges, in a process of its own. Times are CPU time, and each result is checked.
// Usage: node --expose-gc bench/tables/look-ups.mjs ROWS LANES
import { compile } from "../../dist/src/compiler/compile.js";
import { link } from "../../dist/src/rules/link.js";
import { pureScope } from "../../dist/src/rules/scope.js";
import { RowChecker } from "../../dist/src/rules/tables/row-checker.js";
import { seeded } from "../language/tables.mjs";

const [rows, lanes] = process.argv.slice(2).map(Number);
const LOOK_UPS = 2_000_000;
const BANDS = 10;
const TEXT = `
  enum Size { D20, D40 }
  table Tariff key origin, size range [validFrom..validTo] range [minTonnes..maxTonnes) {
    origin: Code, size: Size, validFrom: Date, validTo: Date?
    minTonnes: Decimal, maxTonnes: Decimal?, usd: Int
  }
  function rate(origin: Code, size: Size, day: Date, tonnes: Decimal) -> Int? =
    Tariff(origin, size, day, tonnes)?.usd`;

const dateOf = (day) => new Date(Date.UTC(2030, 0, 1 + day)).toISOString().slice(0, 10);

function placeOf(row) {
  const within = Math.floor(row / lanes);
  const [band, week] = [within % BANDS, Math.floor(within / BANDS)];
  return { origin: `PORT${row % lanes}`, size: "D40", day: week * 7, tonnes: band * 2.5 };
}

function seconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return Number(((user + system) / 1e6).toFixed(2));
}

function megabytes() {
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 2 ** 20;
}

const linked = link(compile([{ path: "tariff.way", text: TEXT }]).program);
const before = megabytes();
const checker = new RowChecker(linked, "Tariff", 0);
const decodeS = seconds(() => {
  for (let row = 0; row < rows; row++) {
    const { origin, size, day, tonnes } = placeOf(row);
    const dates = { validFrom: dateOf(day), validTo: dateOf(day + 6) };
    const weights = { minTonnes: tonnes, maxTonnes: tonnes + 2.5 };
    checker.add(row + 1, { origin, size, ...dates, ...weights, usd: row });
  }
});
const tables = new Map();
const overlapCheckS = seconds(() =>
  tables.set("Tariff", { ...checker.finishOrRefuse(), number: 1 }),
);
const heldMb = Math.round(megabytes() - before);

const random = seeded(19);
const questions = Array.from({ length: 50_000 }, () => {
  const row = random(rows);
  const { origin, size, day, tonnes } = placeOf(row);
  return { row, origin, size, day: dateOf(day + random(7)), tonnes: `${tonnes + random(9) / 4}` };
});
function perSecond(answer) {
  const spent = seconds(() => {
    for (let done = 0; done < LOOK_UPS; done++) {
      const question = questions[done % questions.length];
      if (answer(question) !== question.row) throw new Error(JSON.stringify(question));
    }
  });
  return Math.round(LOOK_UPS / spent);
}

const index = linked.table("Tariff").indexOf(tables.get("Tariff"));
const lookUpsPerS = perSecond((it) => index.find([it.origin, it.size, it.day, it.tonnes]));

// The whole expression, with its meter and the read of a field.
let asked;
const scope = pureScope(0, (name) => asked[name], tables);
const { body } = linked.get("function", "rate");
const expressionsPerS = perSecond((question) => {
  asked = question;
  return linked.evaluate(body, scope);
});
const speeds = { lookUpsPerS, expressionsPerS };
console.log(JSON.stringify({ rows, lanes, decodeS, overlapCheckS, heldMb, ...speeds }));
