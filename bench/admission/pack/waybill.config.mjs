import { appendFileSync } from "node:fs";

export default {
  handlers: {
    // Written at once, so that a worker which is killed loses none.
    Paced: () => appendFileSync(process.env.STARTS_FILE, `${Date.now()}\n`),
    Plain() {},
    Rated() {},
    Slotted() {},
  },
};
