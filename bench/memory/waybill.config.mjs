import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

export default {
  handlers: {
    // Half of the results compress well, which hides their size from a quick look.
    Make: ({ n }) => (n % 2 ? randomBytes(500_000).toString("hex") : `${n}`.padEnd(1e6, "x")),
    Slow: () => sleep(4000),
    Free({ text }) {
      if (text.length !== 1e6) throw new Error("An undo was not given the whole result");
    },
  },
};
