import type { Config } from "../../executors/config.js";
import type { Host } from "../../executors/host.js";
import type { Action, Line, Scenario } from "../../ir/scenario.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import type { TableSource } from "../../rules/tables/table-version.js";
import { Refusal } from "../../values/refusal.js";
import { NeverAtRest } from "../transition-limit.js";
import { checkClaims, checkState } from "./expectations.js";
import { describeHistory } from "./history.js";
import { load, post, publish, use } from "./input.js";
import { decideOn, deliver, stop } from "./people.js";
import { LineFailure } from "./line-failure.js";
import { Stage } from "./stage.js";

export interface ScenarioResult {
  readonly name: string;
  readonly passed: boolean;
  /** The line that failed, why, and the history of its case. */
  readonly error: string | null;
}

export interface Surroundings {
  readonly release: LinkedRelease;
  readonly samples?: TableSource;
  /** For the code skills that are not stubbed. */
  readonly config: Config;
  readonly log: Host["log"];
  /** Awaited before each piece of work. It may throw a `LineFailure` to end the scenario. */
  readonly pause?: () => Promise<void>;
  /** Called after each line, with why it failed if it did. */
  readonly played?: (line: Line, stage: Stage, failure?: string) => void;
}

/** Runs a scenario in a world of its own, as far as the first line that fails. */
export async function runScenario(
  { name, path, lines }: Scenario,
  surroundings: Surroundings,
): Promise<ScenarioResult> {
  const stage = new Stage(surroundings, lines[0]?.action);
  for (const line of lines) {
    try {
      await stage.pass(play(stage, line, line.action));
      surroundings.played?.(line, stage);
    } catch (error) {
      stage.handlers.abortAll();
      surroundings.played?.(line, stage, explain(error));
      const why = explain(error).replaceAll(/^/gm, "  ");
      const where = `${path}:${line.number}: ${line.text}`;
      return { name, passed: false, error: `${where}\n${why}${describeHistory(stage)}` };
    }
  }
  return { name, passed: true, error: null };
}

/** Gives the milliseconds that are then to pass. */
function play(stage: Stage, line: Line, action: Action): number {
  stage.caseType = line.caseType;
  if (action.kind === "advance") return stage.duration(action.by);
  if (action.kind === "advance to") return stage.timeUntil(action.to);
  perform(stage, line, action);
  return 0;
}

function perform(
  stage: Stage,
  line: Line,
  action: Exclude<Action, { kind: "advance" | "advance to" }>,
): void {
  switch (action.kind) {
    case "stub":
      return stage.stubs.add(action);
    case "publish":
      return publish(stage, action);
    case "post":
      return post(stage, action);
    case "use":
      return use(stage, action);
    case "load":
      return load(stage, action);
    case "deliver":
      return deliver(stage, action);
    case "fail":
    case "cancel":
      return stop(stage, action);
    case "refused":
      return expectRefusal(action.code, () => play(stage, line, action.action));
    case "expect state":
      return checkState(stage, action);
    case "expect":
      return checkClaims(stage, action.claims);
    default:
      return decideOn(stage, action);
  }
}

function expectRefusal(code: string, attempt: () => unknown): void {
  try {
    attempt();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === code) return;
    throw new LineFailure(`it was refused with ${error.code}, not ${code}: ${error.message}`);
  }
  throw new LineFailure(`it was accepted, and not refused with ${code}`);
}

function explain(error: unknown): string {
  if (error instanceof Refusal) return `it was refused with ${error.code}: ${error.message}`;
  if (error instanceof EvaluationError) return `it cannot be evaluated: ${error.message}`;
  if (error instanceof LineFailure || error instanceof NeverAtRest) return error.message;
  throw error;
}
