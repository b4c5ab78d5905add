import fc from "fast-check";

/** `WAYBILL_TEST_RUNS=20` multiplies the runs of each property, for a longer hunt. */
export function forSeeds(runs, property) {
  const numRuns = runs * Number(process.env.WAYBILL_TEST_RUNS ?? 1);
  const seeds = fc.noBias(fc.noShrink(fc.integer({ min: 1, max: 2 ** 30 })));
  return fc.assert(
    fc.asyncProperty(seeds, async (seed) => {
      await property(seed);
    }),
    { seed: 2030, numRuns },
  );
}
