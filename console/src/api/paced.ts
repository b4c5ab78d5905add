const SHORTEST_REST_MS = 500;
/** So one view keeps the server busy for at most a tenth of the time, whatever it asks. */
const REST_PER_WORK = 9;
const LONGEST_REST_MS = 15_000;

/** Runs `work` after each `ask`, one run at a time and with a rest between. Asks do not pile up. */
export function paced(work: () => Promise<unknown>): { ask: () => void; stop: () => void } {
  let isBusy = false;
  let isWanted = false;

  async function run(): Promise<void> {
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      const started = performance.now();
      await work();
      const earned = (performance.now() - started) * REST_PER_WORK;
      const rest = Math.min(LONGEST_REST_MS, Math.max(SHORTEST_REST_MS, earned));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    isBusy = false;
  }

  return {
    ask() {
      isWanted = true;
      if (!isBusy) void run();
    },
    stop() {
      isWanted = false;
    },
  };
}
