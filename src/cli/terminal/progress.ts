const WIDTH = 30;
const EVERY_MS = 100;

/** A bar on standard error, if that is a terminal. */
export function progressBar(total: number) {
  let drawnAt = -Infinity;
  const write = (text: string) => process.stderr.isTTY && process.stderr.write(`\r${text}\u001b[K`);
  return {
    show(done: number): void {
      if (performance.now() - drawnAt < EVERY_MS) return;
      drawnAt = performance.now();
      const filled = Math.round((WIDTH * done) / Math.max(total, done, 1));
      write(`[${"#".repeat(filled).padEnd(WIDTH, "-")}] ${done} of ${Math.max(total, done)}`);
    },
    clear: () => void write(""),
  };
}
