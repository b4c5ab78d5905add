import { FREIGHT_RUNS, NO_FREIGHT_LOG, runFreight } from "../support/freight.js";

const SHIPMENTS = 300;

describe(`a real freight log, ${NO_FREIGHT_LOG ?? "through dev and publish"}`, () => {
  for (const run of FREIGHT_RUNS) {
    const test = NO_FREIGHT_LOG ? it.skip : it;
    const tag = run.name.startsWith("shuffled") ? "" : " @long";
    test(`completes each shipment once, with the right facts: ${run.name}${tag}`, () =>
      runFreight(run, SHIPMENTS));
  }
});
