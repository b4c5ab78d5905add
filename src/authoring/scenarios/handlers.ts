import { createHash } from "node:crypto";
import { startAttempt } from "../../executors/attempt.js";
import type { Config, EvidenceFile } from "../../executors/config.js";
import type { EvidenceAccess, Host, RunningAttempt } from "../../executors/host.js";
import { executorName } from "../../executors/serving.js";
import type { Skill } from "../../ir/definition.js";
import { PHOTO_PREFIX } from "../../ir/scenario.js";
import { msToInstant } from "../../values/instant.js";
import type { Runner, SimulatedAttempt, Simulation } from "../simulation.js";
import { LineFailure } from "./line-failure.js";

/** The clock stands still while a handler runs, so a long `timeout` would not end one that hangs. */
const LONGEST_WAIT_SECONDS = 30;

/** Runs the handlers of code skills as a server does. They take none of the scenario's time. */
export class Handlers {
  readonly #simulation: Simulation;
  readonly #config: Config;
  readonly #tenant: string;
  readonly #host: Host;
  /** By lease token. */
  readonly #running = new Map<string, RunningAttempt>();

  constructor(simulation: Simulation, config: Config, log: Host["log"]) {
    this.#simulation = simulation;
    this.#config = config;
    this.#tenant = config.tenants?.[0] ?? "default";
    this.#host = hostFor(simulation, log);
  }

  runnerFor(skill: Skill): Runner | undefined {
    if (skill.executor !== "code" || !executorName(this.#config, this.#tenant, skill, 1)) return;
    return (attempt) => this.#start(attempt);
  }

  abort(tokens: readonly string[]): void {
    for (const token of tokens) this.#running.get(token)?.abort();
  }

  abortAll(): void {
    this.abort([...this.#running.keys()]);
  }

  /** Handlers run side by side. Their results are taken in order of starting, however they race. */
  #start(attempt: SimulatedAttempt): void {
    const { clock, releases, running } = this.#simulation;
    const { address, state } = attempt.case;
    const { linked } = releases.current;
    const location = { tenant: this.#tenant, address, caseId: state.case.id, linked };
    // A handler may call a tool at once, which must not break into the transition that leased it.
    const report = Promise.resolve().then(() => {
      if (!running.has(attempt.token)) return undefined;
      const started = startAttempt(this.#config, this.#host, location, attempt);
      this.#running.set(attempt.token, started);
      return started.report;
    });
    clock.soon(async () => {
      const reported = await inTime(attempt.skill, report);
      this.#running.delete(attempt.token);
      if (reported) this.#simulation.end(attempt, reported.end);
    });
  }
}

async function inTime<Report>(skill: Skill, report: Promise<Report>): Promise<Report> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const why = `the handler ${skill.handler} has not returned in ${LONGEST_WAIT_SECONDS} s`;
    timer = setTimeout(() => reject(new LineFailure(why)), LONGEST_WAIT_SECONDS * 1000);
  });
  return Promise.race([report, late]).finally(() => clearTimeout(timer));
}

function hostFor(simulation: Simulation, log: Host["log"]): Host {
  return {
    log,
    evidence: shelfInMemory(),
    now: () => simulation.clock.now,
    taskId: (_, task) => String(task.id),
    callTool: async (location, command) =>
      simulation.execute(simulation.caseAt(location.address), command),
    messages: async (location, count) =>
      [...simulation.caseAt(location.address).rows.dispatches.values()]
        .slice(-count)
        .map((row) => ({
          message: row.message ?? "post",
          payload: row.payload,
          at: msToInstant(Math.floor(row.id / 1000)),
        })),
  };
}

/** A scenario's photo holds its own name, as text. */
function shelfInMemory(): EvidenceAccess {
  const files = new Map<string, EvidenceFile>();
  const find = (id: string) =>
    id.startsWith(PHOTO_PREFIX)
      ? fileOf(Buffer.from(id.slice(PHOTO_PREFIX.length)), "image/jpeg", "scenario")
      : files.get(id);
  return {
    read: async (_, id) => find(id),
    has: async (_, id) => find(id) !== undefined,
    async add(_, bytes, mediaType, origin) {
      const id = `file:${files.size + 1}`;
      files.set(id, fileOf(Buffer.from(bytes), mediaType, origin));
      return id;
    },
  };
}

function fileOf(bytes: Buffer, mediaType: string, origin: string): EvidenceFile {
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  return Object.assign(bytes, { mediaType, sha256, origin });
}
