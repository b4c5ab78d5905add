/** The rest that keeps some work to a share of the time. */
export function restAfter(workMs: number, share: number): number {
  return workMs / share - workMs;
}
