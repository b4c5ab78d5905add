/* The language's keywords. This file imports nothing, as the console's editor reads it too. */

/** Words that the grammar takes in the same place. */
export const WORD_GROUPS = {
  stepValue: [
    "where",
    "thread",
    "idempotency",
    "evidence",
    "to",
    "attempts",
    "backoff",
    "max",
    "timeout",
    "priority",
    "assign",
  ],
  filter: ["where", "thread"],
  skillValue: ["instructions", "timeout", "attempts", "backoff", "max", "concurrency"],
  skillName: ["executor", "handler", "model"],
  skillFlag: ["unrepeatable", "fresh"],
  access: ["reads", "writes"],
  grant: ["tools", "channels", "publishes", "begins", "tables", "evaluates", "supervises"],
  unit: ["calls", "tokens"],
  channelValue: ["title", "album"],
  policy: ["hold", "review", "compensate", "fail"],
  singleHit: ["unique", "any", "first", "priority"],
  aggregate: ["sum", "min", "max", "count", "priority"],
  joinPolicy: ["all", "any"],
  boolean: ["true", "false"],
  callStep: ["task", "send", "call"],
  callAction: ["handoff", "start", "publish"],
  valueAction: ["fail", "alert", "cancel", "ignore", "yield"],
  callLine: ["post", "use"],
  calendarClause: ["open", "closed"],
  plainDecision: ["approve", "retry"],
} as const;

// prettier-ignore
export const DEFINITION_WORDS = [
  "enum", "type", "case", "message", "function", "decision", "table", "role", "tool", "channel",
  "skill", "workflow", "flow", "process", "router", "scenario", "calendar", "schedule", "const",
] as const;

/** Words that begin a clause, but that stay a name in a list of names wherever they can be one. */
export const YIELDING_WORDS: ReadonlySet<string> = new Set([
  "tables",
  "evaluates",
  "begins",
  "supervises",
  "due",
  "priority",
  "assign",
]);

export const OPERATOR_WORDS = ["and", "or", "in"] as const;

// prettier-ignore
const OTHER_WORDS = [
  "if", "then", "else", "not", "null", "key", "for", "keep", "broadcast", "ensure",
  "collect", "when", "otherwise", "owner", "scope", "context", "messages", "budget",
  "required", "on", "failure", "outcome", "begin", "rule", "as", "at", "ask",
  "follow", "wait", "review", "sleep", "parallel", "each", "repeat", "up", "until", "join", "quorum", "limit", "branch",
  "needs", "let", "set", "complete", "await", "undo", "attach", "by", "other", "than",
  "after", "remind", "every", "of", "reject", "stub", "takes", "fails", "times", "id", "advance",
  "correct", "finish", "with", "deliver", "refused", "expect", "is", "return", "index",
  "range", "sample", "load", "due", "rate", "per", "shared", "catch", "alerts",
] as const;

export type WordGroup = keyof typeof WORD_GROUPS;
export type WordOf<Group extends WordGroup> = (typeof WORD_GROUPS)[Group][number];
export type Word =
  | WordOf<WordGroup>
  | (typeof DEFINITION_WORDS | typeof OPERATOR_WORDS | typeof OTHER_WORDS)[number];

export const WORDS: ReadonlySet<string> = new Set([
  ...Object.values(WORD_GROUPS).flat(),
  ...DEFINITION_WORDS,
  ...OPERATOR_WORDS,
  ...OTHER_WORDS,
]);
