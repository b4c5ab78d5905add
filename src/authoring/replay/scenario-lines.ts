import { keyFacts } from "../../kernel/messages/address.js";
import type { Changes, LinkedRelease } from "../../kernel/outcome.js";
import type { TaskRow } from "../../kernel/rows.js";
import { resultTypeOf } from "../../kernel/tasks/result.js";
import { inputType } from "../../kernel/transition/definition-types.js";
import { own } from "../../values/fields.js";
import { msToInstant } from "../../values/instant.js";
import type { Fields, Value } from "../../values/value.js";
import { durationLiteral, fieldsLiteral, literalOf, textLiteral } from "./literal.js";
import type { Play } from "./play.js";
import type { Act, Input, Recording, Summary } from "./recording.js";
import type { Definitions } from "./replay-case.js";

/** A command that a replay gave. */
export interface Played {
  readonly cause: Input | Act;
  readonly changes: readonly Changes[];
  readonly task: TaskRow | undefined;
}

/** A table that has more is cut to the rows that were found. */
const MOST_ROWS = 50;
const MOST_ROWS_IF_UNKNOWN = 2000;

const UNSAYABLE: Partial<Record<Played["cause"]["kind"], string>> = {
  correctFacts: "corrected its facts",
  redirectMessage: "redirected a message",
  rewind: "rewound a workflow",
  pauseProcess: "paused it",
  dismissFailures: "dismissed a failure",
  moveTimer: "moved a timer",
};

/** What an operator did, if no line of a scenario can do that. */
export function unsayable({ cause, task }: Played): string | undefined {
  if (cause.kind === "cancelProcess" && cause.force) return "cancelled it by force";
  const isOwnStep = ["WAIT", "SLEEP", "SEND"].includes(task?.kind ?? "");
  return cause.kind === "skipStep" && isOwnStep ? "skipped a step" : UNSAYABLE[cause.kind];
}

/** The lines that do to a case what a replay did. */
export function actionLines(
  { type, key, inputs }: Recording,
  play: Play,
  trace: readonly Played[],
  definitions: Definitions,
  isLeftOut: (input: Input) => boolean,
): string[] {
  const { tried: release } = definitions;
  const { linked } = release;
  const caseType = linked.get("case", type);
  const skills = new Set([...play.subject.rows.tasks.values()].flatMap(({ skill }) => skill ?? []));
  const handled = [...skills].filter((it) => linked.get("skill", it).executor === "code");
  let now = inputs[0]!.at;
  const keyed = fieldsLiteral(
    keyFacts(release, caseType, key),
    caseType.fields,
    linked.declarations,
  );
  const lines = [
    `advance to ${textLiteral(msToInstant(now))}`,
    ...handled.map((skill) => `stub ${skill} wait`),
    `use ${type}(${keyed})`,
  ];
  const advance = (to: number) => {
    if (to > now) lines.push(`advance ${durationLiteral(to - now)}`);
    now = Math.max(now, to);
  };
  const isSentOn = ({ cause }: Played) => cause.kind === "publish" && isLeftOut(cause);
  const written = new Map(
    trace.map((it) => [
      it,
      it.changes.length === 0 || isSentOn(it) ? undefined : lineOf(it, play, release),
    ]),
  );
  const loads = loadsIn(trace, definitions, (it) => isLine(written.get(it)));
  for (const played of trace) {
    const at = played.changes.at(-1)?.case.ledger.at;
    if (at === undefined) continue;
    lines.push(...(loads.get(played) ?? []));
    const line = written.get(played);
    if (line || loads.has(played)) advance(at);
    if (line) lines.push(line);
  }
  advance(play.subject.state.case.ledger.at);
  return lines;
}

export function isLine(text: string | undefined): boolean {
  return Boolean(text) && !text!.startsWith("//");
}

/** A line sets off at once what the case then sends to itself, so the rows must come before it. */
function loadsIn(
  trace: readonly Played[],
  { tried: { linked }, table: find }: Definitions,
  hasLine: (played: Played) => boolean,
) {
  type Use = {
    table: string;
    version: number | null;
    first: Played;
    before: Played;
    rows: Set<unknown>;
  };
  const uses: Use[] = [];
  const lastReads = new Map<string, number>();
  let lastLine = -1;
  for (const [at, played] of trace.entries()) {
    if (hasLine(played)) lastLine = at;
    for (const { kind, data } of played.changes.flatMap(({ events }) => events)) {
      if (kind !== "TABLE_READ") continue;
      const { table, version, row } = data;
      let use = uses.findLast((it) => it.table === table);
      if (use?.version !== version) {
        const before = lastLine > (lastReads.get(table) ?? -1) ? trace[lastLine]! : played;
        const start = trace.find(({ changes }) => changes.length > 0)!;
        use = { table, version, first: played, before: use ? before : start, rows: new Set() };
        uses.push(use);
      }
      lastReads.set(table, at);
      use!.rows.add(row);
    }
  }
  const loads = new Map<Played, string[]>();
  for (const { table, first, before, rows } of uses) {
    const version = find(table, { ...first.cause, at: first.changes.at(-1)!.case.ledger.at }, true);
    if (!version) continue;
    const all = linked.table(table).rowsOf(version);
    const isWhole = all.length <= (rows.has(undefined) ? MOST_ROWS_IF_UNKNOWN : MOST_ROWS);
    const kept = isWhole ? all : all.filter((_, at) => rows.has(at + 1));
    const type = { kind: "list", item: { kind: "record", name: table } } as const;
    const line = `load ${table} ${literalOf(kept, type, linked.declarations)}`;
    loads.set(before, [...(loads.get(before) ?? []), line]);
  }
  return loads;
}

function stepOf({ step, detail }: TaskRow): string {
  return `${detail.workflow}.${step}${(detail.branch ?? []).map((it) => `[${textLiteral(it)}]`).join("")}`;
}

function lineOf({ cause, task, changes }: Played, play: Play, release: LinkedRelease) {
  const { linked } = release;
  const step = task && stepOf(task);
  const actor = task?.assignee ? undefined : cause.actor;
  const by = actor === undefined ? "" : ` by ${textLiteral(actor)}`;
  const withResult = (result: Value) => {
    const type = resultTypeOf(release, task!);
    return type ? ` with ${literalOf(result, type, linked.declarations)}` : "";
  };
  switch (cause.kind) {
    case "publish": {
      const { message, payload, thread, waitToken } = cause;
      const fields = fieldsLiteral(
        payload,
        linked.get("message", message).fields,
        linked.declarations,
      );
      const tasks = waitToken === undefined ? [] : [...play.subject.rows.tasks.values()];
      const wait = tasks.find(({ detail }) => detail.waitToken === waitToken);
      if (waitToken !== undefined && !wait)
        return `// ${message} came with a token that no wait had.`;
      const inThread = thread === undefined ? "" : ` thread ${textLiteral(thread)}`;
      return `publish ${message}(${fields})${inThread}${wait ? ` for ${stepOf(wait)}` : ""}`;
    }
    case "endAttempt":
    case "lose": {
      const after = changes.flatMap(({ tasks }) => tasks).findLast(({ id }) => id === task!.id);
      if (!after || after.detail.doomed) return undefined;
      if (after.state === "SUCCEEDED") return `finish ${step}${withResult(after.result)}`;
      const { error = "", errorCode } = after.detail;
      if (after.state !== "FAILED") return `// An attempt of ${step} failed: ${textLiteral(error)}`;
      return `fail ${step} ${textLiteral(error)}${errorCode ? ` as ${textLiteral(errorCode)}` : ""}`;
    }
    case "decideReview":
      if (cause.decision === "APPROVE") return `approve ${step}${by}`;
      if (cause.decision === "REJECT") return `reject ${step} ${textLiteral(cause.reason!)}${by}`;
      return `correct ${step}${withResult(cause.result)}${by}`;
    case "finishTask":
    case "skipStep": {
      const word = task!.kind === "REVIEW" && !task!.held ? "correct" : "finish";
      return `${word} ${step}${withResult(cause.result)}${by}`;
    }
    case "abandonTask":
      return `fail ${step} ${textLiteral(cause.error)}`;
    case "settleDelivery":
      return `deliver ${step} as ${cause.state}`;
    case "retryTask":
      return `retry ${step}`;
    case "resumeProcess":
      return `retry ${cause.process}`;
    case "cancelTask":
      return `cancel ${step} ${textLiteral(cause.reason)}`;
    case "cancelWorkflow":
      return `cancel ${cause.workflow.name} ${textLiteral(cause.reason)}`;
    case "cancelProcess":
      return `cancel ${cause.process} ${textLiteral(cause.reason)}`;
    default:
      return undefined;
  }
}

export function expectationLines(
  type: string,
  summary: Summary,
  { linked }: LinkedRelease,
): string[] {
  const { declarations } = linked;
  const { fields, key } = linked.get("case", type);
  const facts = fields.flatMap(({ name, type }) => {
    const value = own(summary.facts, name);
    if (value === undefined || key.includes(name)) return [];
    return `expect case.${name} == ${literalOf(value, type, declarations)}`;
  });
  const states = Object.entries(summary.processes).map(
    ([process, states]) => `expect ${process} is ${states.at(-1) as string}`,
  );
  const outcomes = Object.entries(summary.outcomes).flatMap(([workflow, all]) => {
    // `reached` tells only of the newest instance of a process.
    const isOnce = Object.values(summary.processes).every(({ length }) => length === 1);
    const names = (isOnce ? all : []).map((it) => (it as Fields).outcome as string);
    return [...new Set(names)].map((outcome) => `expect reached(${workflow}.${outcome})`);
  });
  const sends = Object.entries(summary.sends).flatMap(([name, all]) => {
    const channel = linked.find("channel", name);
    if (!channel) return [];
    const payloads = all.map((it) => (it as Fields).payload!);
    const type = { kind: "list", item: inputType(channel) } as const;
    return `expect sent(${name}) == ${literalOf(payloads, type, declarations)}`;
  });
  return [...facts, ...outcomes, ...sends, ...states];
}
