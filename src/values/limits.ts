/** Each is also a setting: `valueBytes` is `WAYBILL_LIMIT_VALUE_BYTES`. */
export const DEFAULT_LIMITS = {
  requestBytes: 10 * 1024 * 1024,
  /** A message, a task's result, a correction or a tool's input or output. */
  valueBytes: 1024 * 1024,
  valueDepth: 64,
  /** All the facts of one case. */
  factsBytes: 8 * 1024 * 1024,
  /** The rest of what one case holds, apart from its kept messages: tasks, results, undos and so on. */
  caseBytes: 48 * 1024 * 1024,
  /** The messages that one case keeps. One partner may use half, and all partners three quarters. */
  keptBytes: 32 * 1024 * 1024,
  /** A case's key, or a message's id, thread or wait token. */
  keyBytes: 512,
  /** The values of one index on one case. */
  indexValues: 10_000,
  /** A `where`: its nesting, its objects and its values. */
  filterDepth: 16,
  filterParts: 200,
  filterValues: 1000,
  searchCharacters: 256,
  /** One page or count of cases by a filter, a search or an order. */
  findSeconds: 20,
  /** The time for which a report may wait for its turn, and then run; and its rows. */
  reportSeconds: 30,
  reportRows: 10_000,
  /** One comment's text and files, and all the comments of a case. Partners may use half of that. */
  commentBytes: 16 * 1024,
  commentFiles: 20,
  caseCommentBytes: 4 * 1024 * 1024,
  evidenceBytes: 25 * 1024 * 1024,
  /** One version of a table. The bytes also bound the request that loads it. */
  tableRows: 500_000,
  tableBytes: 64 * 1024 * 1024,
  /** About how much memory one process spends on the tables that it keeps at hand. */
  tableCacheBytes: 256 * 1024 * 1024,
  /** An XLSX file, unpacked. */
  workbookBytes: 100 * 1024 * 1024,
  webhookBytes: 2 * 1024 * 1024,
  /** One incoming mail, as its server stores it. */
  mailBytes: 50 * 1024 * 1024,
  /** The photos and files of one post, and how long each is tried for. */
  postPhotos: 100,
  photoSeconds: 900,
  /** All the evidence that one attempt shows to a model. */
  modelEvidenceBytes: 50 * 1024 * 1024,
  /** Requests to a model in one attempt, whatever the role's budget. */
  modelRequests: 32,
  sourceBytes: 2 * 1024 * 1024,
  sourceDepth: 200,
  /** The compiled copies of flows that all the calls in a pack hold. */
  flowBytes: 8 * 1024 * 1024,
  /** How long the API plays one scenario. */
  scenarioSeconds: 10,
  parallelBranches: 1000,
  publishMany: 1000,
  page: 500,
  /** The words and signs in a query's text, and the fields that it names. */
  queryTokens: 200_000,
  queryFields: 1000,
  queryDepth: 20,
  /** The fields that an answer would have if every page were full. */
  queryCost: 100_000_000,
  /** How often a query may ask for each field that compiles, plays or surveys a pack. */
  queryRepeats: 1,
  /** How often it may ask for `evaluate`. */
  queryEvaluations: 100,
  /** The items that the lists of one answer do have. */
  queryItems: 100_000,
  /** What one answer reads from the database, and what it shows. A page ends at a quarter. */
  answerBytes: 32 * 1024 * 1024,
  /** Answers that clients have not read yet, in one process. A caller may have half. */
  unsentBytes: 96 * 1024 * 1024,
  /** These are for each caller, in each API process. */
  requestsPerSecond: 20_000,
  subscriptions: 10_000,
  /** Large requests that are being served, and how long one more waits for its turn. */
  servingBytes: 256 * 1024,
  turnSeconds: 10,
  /** What a WebSocket's client may leave unread while it starts more operations. */
  unreadBytes: 32 * 1024 * 1024,
  /** How long `claimTasks` may wait, and a lease last. */
  claimWaitSeconds: 300,
  leaseSeconds: 24 * 60 * 60,
  /** Commands that wait in one process for their commit, of which a tenant may take up half. */
  queueBytes: 128 * 1024 * 1024,
  /** About how much memory one process spends on the cases that it keeps at hand. */
  cacheBytes: 40 * 1024 * 1024,
  /** All of a process's larger cases, cached or in use. It is at most two fifths of the heap. */
  loadedBytes: 1024 * 1024 * 1024,
  /** The destinations of one channel that a worker sends to at once. */
  channelDestinations: 500,
  eachItems: 100_000,
  /** The work of one expression, with all that it calls. A step is about one operator. */
  evaluationSteps: 50_000_000,
  /** A text, list or record that an expression makes. */
  evaluationBytes: 64 * 1024 * 1024,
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
