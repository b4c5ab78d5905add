/** Set while the dump is made, so that every step stays open. */
const stalls = process.env.STALL === "1";

function failsWhileStalled() {
  if (stalls) throw new Error("not yet");
  return 1;
}

export default {
  handlers: {
    Quick: ({ n }) => n,
    Slow: ({ n }) => (stalls ? new Promise(() => {}) : n),
    Flaky: failsWhileStalled,
    Broken: failsWhileStalled,
    Release: () => {},
    ...(!stalls && { Unserved: () => 1 }),
  },
};
