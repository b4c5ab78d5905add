export const upTo = (size: number) => Array.from({ length: size }, (_, index) => index + 1);
const sumTo = (size: number) => (size * (size + 1)) / 2;

/**
 * The kinds of job in the pack: how often each is drawn, its greatest size, and for a given size
 * how many steps it takes and the facts that it must end with. A review's total is its correction.
 */
export const KINDS = {
  CHAIN: {
    weight: 6,
    most: 60,
    steps: (size) => size + 1,
    facts: (size) => ({ total: size + 1000, notes: upTo(size) }),
  },
  FAN: {
    weight: 3,
    most: 60,
    steps: (size) => size,
    facts: (size) => ({ total: sumTo(size), notes: upTo(size) }),
  },
  TALK: {
    weight: 2,
    most: 5,
    steps: (size) => 2 * size,
    facts: (size) => ({ notes: upTo(size) }),
  },
  REVIEW: { weight: 2, most: 1, steps: () => 3, facts: () => ({}) },
  OUTSIDE: {
    weight: 1,
    most: 4,
    steps: (size) => 2 * size,
    facts: (size) => ({ total: sumTo(size) }),
  },
  TIMERS: { weight: 2, most: 20, steps: () => 2, facts: () => ({ notes: [1, 2, 3] }) },
  SAGA: { weight: 2, most: 1, steps: () => 6, facts: () => ({ total: 6 }) },
  SCARCE: { weight: 1, most: 4, steps: (size) => size, facts: (size) => ({ total: sumTo(size) }) },
  RELAY: { weight: 1, most: 8, steps: (size) => size, facts: (size) => ({ total: size }) },
  /** It takes more steps if a rewind whose answer was lost is made again. */
  REPAIR: { weight: 1, most: 1, steps: () => 6, facts: () => ({ total: 7 }) },
};

/** So many jobs in a row send their parcels to one hub. */
const JOBS_PER_HUB = 200;

/** The payload of the message that begins job `index`. The first ones are one of each kind. */
export function drawJob(dice, index: number) {
  const weights = Object.entries(KINDS).map(([kind, { weight }]) => [weight, kind]);
  const kind = Object.keys(KINDS)[index] ?? dice.weighted(weights);
  const size = 1 + dice.below(KINDS[kind].most);
  return { no: `J${index}`, kind, size, hub: `H${Math.floor(index / JOBS_PER_HUB)}` };
}
