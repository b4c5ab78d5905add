import { openSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const worker = `Process${process.pid}`;
const journal = openSync(process.env.TORTURE_JOURNAL, "a");

/** The journal is what handlers really did, whatever the database says. It outlives `kill -9`. */
function handler(work) {
  return async ({ value }, { id, attempt }) => {
    const note = (what) => writeSync(journal, `${what} ${id} ${attempt} ${worker} ${Date.now()}\n`);
    note("began");
    await work(value, attempt);
    note("returned");
    return { value, worker, attempt };
  };
}

export default {
  handlers: {
    Quick: handler(() => {}),
    // A later attempt takes longer, so that it is still running when a frozen worker comes back.
    Slow: handler((value, attempt) => sleep(attempt > 1 ? 2000 : 100 + ((value * 37) % 300))),
    Scarce: handler(() => sleep(20)),
    Flaky: handler((_value, attempt) => {
      if (attempt === 1) throw new Error("a first attempt always fails");
    }),
    // A worker's row lists its handlers, so this name tells which process the row belongs to.
    [worker]: () => {},
  },
};
