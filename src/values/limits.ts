/** Each is also a setting: `valueBytes` is `WAYBILL_LIMIT_VALUE_BYTES`. */
export const DEFAULT_LIMITS = {
  requestBytes: 10 * 1024 * 1024,
  /** A message, a task's result, a correction or a tool's input or output. */
  valueBytes: 1024 * 1024,
  valueDepth: 64,
  /** All the facts of one case. */
  factsBytes: 8 * 1024 * 1024,
  /** A case's key, or a message's id, thread or wait token. */
  keyBytes: 512,
  evidenceBytes: 25 * 1024 * 1024,
  /** All the evidence that one attempt shows to a model. */
  modelEvidenceBytes: 50 * 1024 * 1024,
  /** Requests to a model in one attempt, whatever the role's budget. */
  modelRequests: 32,
  sourceBytes: 2 * 1024 * 1024,
  sourceDepth: 200,
  publishMany: 1000,
  page: 500,
  eachItems: 100_000,
  /** Rule firings that start or publish something, in a row with no cause from outside. */
  ruleFirings: 10_000,
  /** Messages that each led a rule to publish the next. */
  publishHops: 1000,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;

/** The setting's name, for an error to cite. */
export function limitName(limit: keyof Limits): string {
  return `WAYBILL_LIMIT_${limit.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}
