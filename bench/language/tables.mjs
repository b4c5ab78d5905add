// Seeded decision tables of six Int columns. A row is a list of [from, to] pairs, both included,
// where an infinite end is open.

export const COLUMNS = ["weight", "volume", "distance", "value", "days", "pieces"];
export const ROWS = 2000;
export const SPAN = 10_000;

/** Park and Miller's generator. It gives whole numbers below a bound. */
export function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * below);
  };
}

const everything = () => COLUMNS.map(() => [-Infinity, Infinity]);

function shuffled(rows, random) {
  const keyed = rows.map((row) => ({ row, key: random(1e9) }));
  return keyed.sort((left, right) => left.key - right.key).map(({ row }) => row);
}

/** A rate card: every combination of each column's bands. */
function grid(count) {
  let rows = [[]];
  for (const bands of [count / 400, 5, 5, 4, 2, 2]) {
    const edge = (band) => Math.round((band * SPAN) / bands);
    const cells = Array.from({ length: bands }, (_, band) => [
      band === 0 ? -Infinity : edge(band),
      band === bands - 1 ? Infinity : edge(band + 1) - 1,
    ]);
    rows = rows.flatMap((row) => cells.map((cell) => [...row, cell]));
  }
  return rows;
}

/** Rows cut in two again and again at random, so that no two share their bands. */
function irregular(count, random = seeded(1)) {
  const rows = [everything()];
  while (rows.length < count) {
    const index = random(rows.length);
    const column = random(COLUMNS.length);
    const [from, to] = rows[index][column];
    const [low, high] = [Math.max(from, 0), Math.min(to, SPAN)];
    if (high - low < 2) continue;
    const cut = low + random(high - low);
    rows.push(rows[index].with(column, [cut + 1, to]));
    rows[index] = rows[index].with(column, [from, cut]);
  }
  return shuffled(rows, random);
}

/** Exceptions that cross one another, the narrowest first, above a row that takes the rest. */
function overlapping(count, random = seeded(2)) {
  const exception = (_, index) =>
    COLUMNS.map(() => {
      const from = random(SPAN);
      return [from, from + SPAN / 5 + index];
    });
  return [...Array.from({ length: count - 1 }, exception), everything()];
}

export const TABLES = [
  { name: "grid", policy: "unique", rows: grid(ROWS) },
  { name: "irregular", policy: "unique", rows: irregular(ROWS) },
  { name: "overlapping", policy: "first", rows: overlapping(ROWS) },
];

/** Waybill and ZEN spell a test alike, except for the cell that takes anything. */
export function cellText([from, to], anything) {
  if (from === -Infinity) return to === Infinity ? anything : `<= ${to}`;
  return to === Infinity ? `>= ${from}` : `[${from}..${to}]`;
}

/** Each row's result is its number. */
export function tableSource(rows, policy) {
  const parameters = COLUMNS.map((name) => `${name}: Int`).join(", ");
  const lines = rows.map(
    (row, index) =>
      `  when ${row.map((cell) => cellText(cell, "*")).join(" | ")} then ${index + 1}`,
  );
  return `decision Rate(${parameters}) -> Int ${policy} {\n${lines.join("\n")}\n}\n`;
}
