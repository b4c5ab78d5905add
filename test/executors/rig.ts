import { createHash, randomUUID } from "node:crypto";
import { compile } from "../../src/compiler/compile.js";
import { startAttempt } from "../../src/executors/attempt.js";
import { executorName } from "../../src/executors/serving.js";
import { decide } from "../../src/kernel/decide.js";
import { addressMessage } from "../../src/kernel/messages/address.js";
import { CaseState } from "../../src/kernel/state/case-state.js";
import { link } from "../../src/rules/link.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { Refusal } from "../../src/values/refusal.js";
import type { Unchecked } from "../support/unchecked.js";
import type { Host } from "../../src/executors/host.js";
import type { Answer } from "../../src/kernel/outcome.js";

/** One workflow that runs the skill `Work` once. */
function oneStep({ result = "Int", skill = "executor code", role = "", more = "" } = {}) {
  return `
    case JOB key no { no: Code  lane: Text = "SGN-LAX"  margin: Int = 7  scans: [Evidence] = [] }
    message Go for JOB { no: Code  note: Text = ""  photos: [Evidence] = []  scans: [Evidence] = [] }
    role CLERK { owner "lead"  reads lane, scans  ${role} }
    skill Work(note: Text, photos: [Evidence]) ${result && `-> ${result}`} { ${skill} }
    workflow FLOW(note: Text, photos: [Evidence]) for JOB owner CLERK on failure hold {
      outcome DONE
      task work = Work(note: note, photos: photos)
      complete DONE
    }
    process MAIN for JOB on failure hold {
      begin on Go as go { set case.scans = go.scans  start FLOW(note: go.note, photos: go.photos) }
      rule done on FLOW.DONE { complete }
    }
    ${more}`;
}

/**
 * Runs the task of `oneStep` to its end on the real kernel, with no database and skipping backoffs.
 * `files` is the tenant's evidence, as `{ id: [mediaType, content] }`.
 */
export async function runTask(shape, config, options: Unchecked = {}) {
  const { payload = {}, files = {}, history = [], limits = {}, onStart = () => {} } = options;
  const { program, diagnostics } = compile([{ path: "job.way", text: oneStep(shape) }]);
  if (!program) throw new Error(JSON.stringify(diagnostics));
  const linked = link(program, { ...DEFAULT_LIMITS, ...limits });
  const release = { number: 1, program, versions: {}, linked };
  const seen = { events: [], logs: [], reports: [], historyAsked: [], task: undefined };
  let now = Date.parse("2030-01-01T00:00:00Z");
  const message = { message: "Go", id: "m1", payload: { no: "J1", ...payload } };
  const { address, command: publish } = addressMessage(release, message, now);
  const state = CaseState.empty(address);
  const worker = {
    id: "w",
    take: (skill, version) => executorName(config, "acme", skill, version),
  };
  const leased = [];

  function apply(command) {
    const releases = { current: release, get: () => release };
    const outcome = decide(releases, state, command, { now, seed: randomUUID(), worker });
    seen.events.push(...(outcome.changes?.events ?? []));
    seen.task = outcome.changes?.tasks.at(-1) ?? seen.task;
    leased.push(...outcome.started);
    return outcome.answer;
  }

  const logAt = (level) => (fields, text) => seen.logs.push({ level, fields, text });
  const host: Host = {
    now: () => now,
    taskId: (_site, task) => `task-${task.id}`,
    async callTool(_site, command) {
      const answer = apply(command);
      if (answer instanceof Refusal) throw answer;
      return answer as Answer;
    },
    async messages(_site, count) {
      seen.historyAsked.push(count);
      return history.slice(-count);
    },
    evidence: shelfOf(files),
    log: { debug: logAt("debug"), info: logAt("info"), warn: logAt("warn"), error: logAt("error") },
  };

  apply(publish);
  for (let attempt; (attempt = leased.shift());) {
    const running = startAttempt(
      config,
      host,
      { tenant: "acme", address, caseId: 1, linked },
      attempt,
    );
    onStart(running);
    const report = await running.report;
    seen.reports.push(report);
    if (report.end.state === "CANCELLED") break;
    apply({ kind: "endAttempt", taskId: attempt.taskId, token: attempt.token, ...report });
    if (seen.task.state === "RETRY_WAIT") {
      now = state.dueAt;
      apply({ kind: "wake" });
    }
  }
  return { ...seen, executions: seen.task.detail.executions ?? [] };
}

function shelfOf(files) {
  return {
    has: async (_tenant, id) => Object.hasOwn(files, id),
    async read(_tenant, id) {
      const [mediaType, content] = files[id];
      const sha256 = createHash("sha256").update(content).digest("hex");
      return Object.assign(Buffer.from(content), { mediaType, sha256, origin: "upload" });
    },
    async add(_tenant, bytes, mediaType) {
      const id = `stored${Object.keys(files).length}`;
      files[id] = [mediaType, bytes];
      return id;
    },
  };
}
