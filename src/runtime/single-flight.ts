/**
 * Shares one run of `work` among callers, though never a run that began before the call: each gets
 * an answer that is no older than its question.
 */
export function singleFlight<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<Result> | undefined;
  return () => {
    if (next) return next;
    next = last.then(() => {
      next = undefined;
      return work();
    });
    last = next.catch(() => {});
    return next;
  };
}
